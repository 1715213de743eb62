-- In how many of the documents `$within` each of the words `wanted` occurs.
select word as id, count(*) as doc_freq
from _collodb.postings_runs
semi join wanted on wanted.id = word
semi join query_table($within) using (doc)
group by word;
