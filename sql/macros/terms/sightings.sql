-- One row an occurrence of a row of `_collodb.concepts`. Those of a widespread concept are a sample,
-- so that a frequent term costs no more than a rare one.
create or replace macro _collodb.sightings(concepts, forms) as table
with sought as materialized (
    select
        concept, own.term = whole.term as is_shown, own.language, own.n, w1, w2, w3, w4, w5, rarer_id, is_elided,
        _collodb.stride(most_docs) as stride
    from query_table(forms) as own
    join query_table(concepts) as whole using (concept)
    where list_contains(whole.forms, own.term)
),

anchors as (
    select rarer_id as word, min(stride) as stride from sought where stride < 64 group by all
),

-- So thin a sample is quicker to read whole than to narrow by the postings of frequent words.
chosen as materialized (
    select doc, hash(doc_id) as lot
    from _collodb.documents
    where lot % (select min(stride) from sought where stride >= 64) = 0
    union
    select doc, hash(doc_id) as lot
    from _collodb.postings_runs
    join anchors using (word)
    join _collodb.documents using (doc)
    where lot % stride = 0
),

-- Behind a filter, the join hands the scan a Bloom filter, which leaves most sentences unread.
holding as (
    select doc, lot, sentence, words, len(words) as entries
    from _collodb.sentences
    left join (select unnest(list(chosen), recursive := true) from chosen) using (doc)
    where doc in (from (select unnest(list(doc)) as doc from chosen) where doc >= 0)
),

starts as (
    select w1 as id from sought
)

select
    concept, is_shown, language, n, is_elided, doc, sentence, entries, place,
    -- Text is slow to fetch, so the first occurrences of frequent terms are drawn from the same documents.
    if(stride > 1, xor(lot, hash(sentence, place) >> 40), hash(lot, sentence, place)) as draw,
    if(is_elided, 0, before) as before, after, later
from _collodb.spans(holding, starts)
-- The planner takes an `unnest` for one row, and so never hashes the text.
join (select unnest(list(sought), recursive := true) from sought) using (n, w1, w2, w3, w4, w5)
where lot % stride = 0;
