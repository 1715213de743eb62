-- An id for each of `keys`, in order: the corpus's, or else one past them all.
select
    coalesce(id, (select max(id) from _collodb.words) + 1 + place)::integer as id,
    id is null as is_unseen
from keys
left join (from _collodb.words where freq > 0 or id = 0) on word = key
order by place;
