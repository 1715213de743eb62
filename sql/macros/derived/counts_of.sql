-- The rows of `counts(min_freq)` for the n-grams (n, w1, ..., w5) of a relation. As there, the rare
-- rows are read only for an n-gram that has risen by enough to pass the floor from among them.
create or replace macro _collodb.counts_of(relation, min_freq) as table
with frequent as materialized (
    select n, w1, w2, w3, w4, w5, freq, doc_freq
    from _collodb.base
    semi join query_table(relation) using (n, w1, w2, w3, w4, w5)
    where freq >= min_freq - min_freq // 4
        -- Unlike a join on six columns, this test reaches the scan.
        and w1 in (from (select unnest(list(w1)) as id from query_table(relation)) where id >= 0)
),

changed as materialized (
    select n, w1, w2, w3, w4, w5, sum(freq)::bigint as freq, sum(doc_freq)::bigint as doc_freq
    from _collodb.parts()
    semi join query_table(relation) using (n, w1, w2, w3, w4, w5)
    where run > 0
    group by all
)

select n, w1, w2, w3, w4, w5, sum(freq)::bigint as freq, sum(doc_freq)::bigint as doc_freq
from (
    from frequent
    union all
    from changed
    union all
    from _collodb.base
    semi join (
        from changed anti join frequent using (n, w1, w2, w3, w4, w5) where freq > min_freq // 4
    ) using (n, w1, w2, w3, w4, w5)
    where freq < min_freq - min_freq // 4
)
group by all
having sum(freq) >= min_freq;
