-- An id for each of the `wanted` words, in order: the index's, or else one past them all.
with known as (
    select id, word, freq from _collodb.words where word in (select word from wanted)
)

select
    coalesce(id, (select max(id) from _collodb.words) + 1 + place)::integer as id,
    coalesce(freq, 0) = 0 as is_unseen
from wanted
left join known using (word)
order by place;
