create or replace view documents as
select doc_id, sources[1] as source, held.tokens, metadata, commit, languages.language
from _collodb.documents as held
left join _collodb.languages on held.language is not distinct from detected;

comment on view documents is 'One row a document.';
comment on column documents.language is 'Its language: detected, or as pinned.';
