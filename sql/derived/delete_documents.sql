insert into _collodb.removals
select doc_id, _collodb.next_commit()
from _collodb.documents
semi join temp.leaving using (doc);

delete from _collodb.sentences where doc in (select doc from temp.leaving);

delete from _collodb.documents where doc in (select doc from temp.leaving);
