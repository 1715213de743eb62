-- For each of some files, the rows that format 1 took from it after it was last modified.
select source, list(doc order by doc) as docs, list(digest order by doc) as digests
from _collodb.documents
join files on source = sources[1]
join _collodb.commits using (commit)
where stamp = $stamp and starts_with(doc_id, $id_prefix) and modified < epoch_us(committed_at)
group by source;
