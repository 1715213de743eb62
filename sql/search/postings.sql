-- The postings of the words `wanted`, with those of removed documents that wait for a merge.
-- A join hands the scan a list of up to so many words, by which it skips whole row groups.
set session dynamic_or_filter_threshold = 2000;

-- Behind a filter, it also hands it a Bloom filter, by which it leaves most other rows unpacked.
select word as id, doc, freq
from _collodb.postings_runs
where word in (from (select unnest(list(id)) as id from wanted) where id >= 0);
