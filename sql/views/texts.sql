create or replace view texts as
from _collodb.texts_of('_collodb.documents');

comment on view texts is 'One row a document, with its text.';
comment on column texts.text is 'As it was counted, without the markup of its source.';
