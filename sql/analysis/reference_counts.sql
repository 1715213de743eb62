-- How often this index has each of the `wanted` lists of keys, if at all.
create or replace temp table keyed as
select
    place, len(keys)::integer as n, a.id as w1, b.id as w2, c.id as w3, d.id as w4, e.id as w5,
    a.freq as first_freq
from wanted
join _collodb.words as a on a.word = keys[1]
join _collodb.words as b on b.word = coalesce(keys[2], '')
join _collodb.words as c on c.word = coalesce(keys[3], '')
join _collodb.words as d on d.word = coalesce(keys[4], '')
join _collodb.words as e on e.word = coalesce(keys[5], '');

select place, first_freq as freq from temp.keyed where n = 1
union all
select place, counts.freq
from _collodb.counts(1) as counts join temp.keyed using (n, w1, w2, w3, w4, w5);
