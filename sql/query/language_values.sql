insert into temp.field_values
select 'language', used.language, count(*)
from _collodb.documents as stored
join _collodb.languages as used on used.detected is not distinct from stored.language
where doc in (select doc from query_table($documents))
group by all;
