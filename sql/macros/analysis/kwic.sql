-- One row a hit of a phrase: its contexts as the index spells them, and its sentence as written.
create or replace macro kwic(phrase, "left" := 6, "right" := 6) as table
with found as (
    from _collodb.hits(_collodb.pattern(phrase))
)

select
    doc_id,
    sentence + 1 as sentence,
    position,
    array_to_string(left_words, ' ') as "left",
    array_to_string(node_words, ' ') as node,
    array_to_string(right_words, ' ') as "right",
    -- Ready-made tokens are stored with their lemmas and tags.
    trim(
        regexp_replace(text, '(\x{FDD0}[^\x{FDD0}]*){2}\x{FDD0}(\x{FDD1} )?', '', 'g'), e' \n'
    ) as text
from _collodb.contexts(found, "left", "right")
join _collodb.sentences using (doc, sentence)
join _collodb.documents using (doc);
