create or replace view documents as
select doc_id, sources[1] as source, tokens, metadata, commit
from _collodb.documents;

comment on view documents is 'One row a document.';
