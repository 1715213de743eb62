-- The documents added or replaced after a commit, and those removed since and not added again.
select doc_id, doc, tokens from _collodb.documents where commit > coalesce($since, 0)
union all
select distinct doc_id, null, null
from _collodb.removals
where commit > $since and doc_id not in (select doc_id from _collodb.documents)
order by doc_id;
