create or replace temp table untouched as
select doc_id, source, digest, text_digest
from stamps
join _collodb.documents on doc_id = $id_prefix || source and documents.stamp = stamps.stamp;

insert into temp.seen by name select *, -1 as ord from temp.untouched;

select source from temp.untouched;
