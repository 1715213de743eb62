select doc, tokens, language
from _collodb.documents
where doc in (select doc from query_table($documents))
order by doc;
