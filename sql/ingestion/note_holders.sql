-- A skipped document may be in a file that was not known to hold it, or in one that was touched.
update _collodb.documents
set sources = list_concat(sources, others)
from (
    select doc_id, list(distinct source order by source) as others
    from temp.plan
    join _collodb.documents using (doc_id)
    where action = 'skip' and origin != 'stream' and not list_contains(sources, source)
    group by doc_id
) as found
where documents.doc_id = found.doc_id;

update _collodb.documents
set stamp = plan.stamp
from temp.plan
where documents.doc = old_doc and action = 'skip' and origin = 'file'
    and documents.stamp is distinct from plan.stamp;
