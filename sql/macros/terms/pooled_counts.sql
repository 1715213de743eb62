-- One row a content word, or an n-gram that starts with one, whatever was elided before it.
-- Some below `min_freq` are left out. A document with two of the forms is in `doc_freq` twice.
create or replace macro _collodb.pooled_counts(vocabulary, min_freq) as table
select
    1 as n, pool as w1, 0 as w2, 0 as w3, 0 as w4, 0 as w5,
    pool_freq as freq, pool_doc_freq as doc_freq, 1 as forms
from query_table(vocabulary)
where id = pool and is_content
union all
select n, w1, w2, w3, w4, w5, freq, doc_freq, 1
from _collodb.counts(min_freq)
where w1 in (select id from query_table(vocabulary) where is_content and not is_pooled)
union all
select n, pool, w2, w3, w4, w5, sum(counts.freq)::bigint, sum(doc_freq)::bigint, count(*)
from _collodb.counts(1) as counts
join query_table(vocabulary) on id = w1 and is_content and is_pooled
group by all;
