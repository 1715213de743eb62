insert into _collodb.words
select
    (select max(id) from _collodb.words) + row_number() over (order by place),
    word,
    null,
    regexp_full_match(word, '[\pN\pP]+'),
    lower(word) in (select word from _collodb.stop_lists),
    0,
    0
from vocabulary
anti join _collodb.words using (word)
order by place;

select id from vocabulary join _collodb.words using (word) order by place;
