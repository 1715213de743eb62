-- The text of each document of a relation with `doc`, `doc_id` and `metadata`.
create or replace macro _collodb.texts_of(relation) as table
select
    doc_id,
    array_to_string(list_transform(list_sort(list((sentence, text))), lambda part: part[2]), '')[:-3]
        as text,
    any_value(metadata) as metadata
from query_table(relation)
join _collodb.sentences using (doc)
group by doc_id;
