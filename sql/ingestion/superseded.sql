-- Those of some misread documents that nothing has corrected, and that no other source holds.
select doc
from _collodb.documents
where doc in (select unnest($docs::bigint[])) and stamp = $stamp and len(sources) = 1;
