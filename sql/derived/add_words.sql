insert into _collodb.words
select
    id,
    word,
    bare,
    null,
    regexp_full_match(word, '[\pN\pP]+'),
    case when bits != 0 then list_filter($codes, lambda code, i: (bits >> (i - 1)) & 1 = 1) end,
    0,
    0,
    initials
from new_words;
