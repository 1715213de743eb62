-- One row an occurrence of a row of `_collodb.concepts`. Of a concept in over 500 documents, only those
-- in one document of each `stride` are read, so that a frequent term costs no more than a rare one.
create or replace macro _collodb.sightings(concepts, forms) as table
with sought as materialized (
    select
        concept, own.term = whole.term as is_shown, own.language, own.n, w1, w2, w3, w4, w5, rarer_id, is_elided,
        if(most_docs > 500, 2 ** floor(log2(most_docs / 40)), 1)::ubigint as stride
    from query_table(forms) as own
    join query_table(concepts) as whole using (concept)
),

chosen as materialized (
    select distinct doc, hash(doc_id) as lot
    from _collodb.postings_runs
    join (select rarer_id as word, min(stride) as stride from sought group by all) using (word)
    join _collodb.documents using (doc)
    where lot % stride = 0
),

holding as (
    select doc, sentence, words from _collodb.sentences where doc in (select doc from chosen)
),

starts as (
    select w1 as id from sought
)

select
    concept, is_shown, language, n, is_elided, stride, doc, sentence, place,
    hash(lot, sentence, place) as draw,
    if(is_elided, 0, before) as before, after, later
from _collodb.spans(holding, starts)
join sought using (n, w1, w2, w3, w4, w5)
join chosen using (doc)
where lot % stride = 0;
