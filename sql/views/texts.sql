create or replace view texts as
select
    doc_id,
    string_agg(text, '' order by sentence)[:-3] as text,
    any_value(metadata) as metadata
from _collodb.documents
join _collodb.sentences using (doc)
group by doc_id;

comment on view texts is 'One row a document, with its text.';
comment on column texts.text is 'As it was counted, without the markup of its source.';
