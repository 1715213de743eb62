delete from _collodb.wordings where doc in (select doc from temp.restated);

delete from _collodb.copies where doc in (select doc from temp.restated);

delete from _collodb.sentences where doc in (select doc from temp.restated);

update _collodb.documents
set doc = new_doc, tokens = tokens + gained
from temp.restated
where documents.doc = restated.doc;

update temp.restated set doc = new_doc;
