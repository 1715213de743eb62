-- One row a hit of a phrase: its contexts as the views spell them, and its sentence as written.
-- Each hit has a copy of that, so the line itself stands in for a very long sentence.
create or replace macro kwic(phrase, "left" := 6, "right" := 6) as table
with nodes as materialized (
    from _collodb.found(phrase)
),

around as (
    select doc, sentence, position, lead, n, words as ids
    from _collodb.contexts(nodes, "left", "right")
),

sentence_texts as (
    select doc, sentence, if(strlen(text) <= 4000, trim(text, e' \n'), null) as text
    from _collodb.sentences
    where (doc, sentence) in (select doc, sentence from nodes)
)

select
    doc_id,
    sentence + 1 as sentence,
    position::bigint as position,
    array_to_string(spelling[:lead], ' ') as "left",
    array_to_string(spelling[lead + 1:lead + n], ' ') as node,
    array_to_string(spelling[lead + n + 1:], ' ') as "right",
    coalesce(text, array_to_string(spelling, ' ')) as text
from _collodb.spelt(around)
join sentence_texts using (doc, sentence)
join _collodb.documents using (doc);
