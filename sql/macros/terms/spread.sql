-- The `doc_freq` of each row of `_collodb.concepts`, from its `sightings` unless they are a sample. The
-- counts have that of its most widespread form, so only the documents that may hold another form are read.
create or replace macro _collodb.spread(concepts, forms, sightings) as table
with varied as materialized (
    select concept, whole.forms, _collodb.stride(most_docs) > 1 as is_sampled
    from query_table(concepts) as whole
    where most_docs > least_docs
),

sighted as (
    select concept, count(distinct doc) as docs
    from query_table(sightings) semi join (from varied where not is_sampled) using (concept)
    group by concept
),

sought as materialized (
    select
        concept, n, w1, w2, w3, w4, w5, rarer_id, w1 + last_id - rarer_id as other_id,
        row_number() over (partition by concept order by doc_freq desc) = 1 as is_widest,
        list(distinct rarer_id) over (partition by concept) as marks
    from query_table(forms)
    join varied using (concept)
    where is_sampled and list_contains(varied.forms, term)
),

narrower as materialized (
    select rarer_id, other_id, marks, count(*) over () <= 300 as is_few from sought where not is_widest
),

held as materialized (
    select word, doc
    from _collodb.postings_runs
    where word in (select unnest([rarer_id, other_id]) from narrower where is_few)
),

-- A sentence matters only if it has one of its document's `marks`, which is quick to test if they are few.
chosen as materialized (
    select doc, list_distinct(flatten(list(marks))) as marks
    from held as own
    join narrower on own.word = rarer_id
    where (other_id, doc) in (select word, doc from held)
    group by doc
    union all
    select doc, null from _collodb.documents where exists (from narrower where not is_few)
),

-- The planner takes an `unnest` for one row, and so never hashes the text.
holding as (
    select doc, words
    from _collodb.sentences
    left join (select unnest(list(chosen), recursive := true) from chosen) using (doc)
    where doc in (from (select unnest(list(doc)) as doc from chosen) where doc >= 0)
        and case when len(marks) <= 32 then len(list_filter(marks, lambda id: id in words)) > 0 else true end
),

starts as (
    select w1 as id from sought
),

further as (
    select concept, count(*) as docs
    from (
        select concept
        from _collodb.spans(holding, starts)
        join (select unnest(list(sought), recursive := true) from sought) using (n, w1, w2, w3, w4, w5)
        group by concept, doc
        having not bool_or(is_widest)
    )
    group by concept
)

select concept, coalesce(sighted.docs, least_docs + further.docs, least_docs)::bigint as doc_freq
from query_table(concepts) left join sighted using (concept) left join further using (concept);
