-- The first document that cannot be taken, if there is one.
with faults as (
    select *, count(*) over () - 1 as others
    from temp.plan
    where action in ('clash', 'conflict')
    order by ord
    limit 1
)

select
    action,
    faults.doc_id,
    concat(faults.source, ', line ' || nullif(faults.line, 0)) as place,
    if(action = 'clash', concat(seen.source, ', line ' || nullif(seen.line, 0)), sources[1])
        as other_place,
    others
from faults
join temp.seen on seen.ord = first_ord
left join _collodb.documents on documents.doc = old_doc;
