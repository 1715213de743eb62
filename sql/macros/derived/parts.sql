-- Signed rows that add up to the counts. The base is run 0, and what is pending comes last.
create or replace macro _collodb.parts() as table
select 0 as run, * from _collodb.base
union all
select run, n, w1, w2, w3, w4, w5, freq - old_freq, doc_freq - old_doc_freq from _collodb.recent
union all
select 2147483647, * from _collodb.pending;
