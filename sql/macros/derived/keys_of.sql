-- The n-gram that each `phrase` of a relation spells, if the corpus has all its words.
create or replace macro _collodb.keys_of(relation) as table
with parts as (
    select phrase, len(parts)::integer as n, unnest(parts) as part, generate_subscripts(parts, 1) as nth
    from (select distinct phrase, string_split(phrase, ' ') as parts from query_table(relation))
),

found as (
    select phrase, n, list(id order by nth) as ids, list(freq order by nth) as freqs
    from parts
    join _collodb.words on coalesce(label, word) = part
    where freq > 0 and n <= 5
    group by phrase, n
)

select
    phrase, n, ids[1] as w1, coalesce(ids[2], 0) as w2, coalesce(ids[3], 0) as w3,
    coalesce(ids[4], 0) as w4, coalesce(ids[5], 0) as w5,
    freqs[1] as first_freq, freqs[n] as last_freq
from found
where len(ids) = n;
