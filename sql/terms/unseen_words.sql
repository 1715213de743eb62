-- The words of a new text that the lexicon lacks.
union all
select
    id, word, key, 0, 0,
    lower(word) in listed or list_has_all(listed, string_split(lower(word), '''')),
    regexp_full_match(word, '[\pN\pP]+')
from unseen, (select coalesce(list(word), []) as listed from stopwords)
