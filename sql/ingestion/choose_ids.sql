create or replace temp table leaving as
select doc, tokens from _collodb.documents semi join ids using (doc_id);

-- The ids that the index does not hold.
select distinct
    doc_id,
    doc_id in (select doc_id from _collodb.removals) or doc_id in (
        select doc_id
        from ids, (select distinct salt from _collodb.forgotten)
        where sha256(salt || doc_id) in (select hash from _collodb.forgotten)
    ) as was_removed
from ids
anti join _collodb.documents using (doc_id)
order by doc_id;
