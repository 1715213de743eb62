-- Not from the view `texts`: an upgraded index may have a table of the user's under that name.
select doc_id, string_agg(text, '' order by sentence)[:-3] as text, any_value(metadata) as metadata
from _collodb.documents
join _collodb.sentences using (doc)
where doc_id in (select unnest($ids))
group by doc_id;
