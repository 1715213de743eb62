-- The `doc_freq` of each row of `_collodb.concepts`. The counts have that of its most widespread form,
-- so only the documents that may hold another form are read.
create or replace macro _collodb.spread(concepts, forms) as table
with sought as materialized (
    select
        concept, own.n, w1, w2, w3, w4, w5, last_id,
        row_number() over (partition by concept order by own.doc_freq desc) = 1 as is_widest
    from query_table(forms) as own
    join (from query_table(concepts) where most_docs > least_docs) as whole using (concept)
    where list_contains(whole.forms, own.term)
),

narrower as materialized (
    select w1, last_id, count(*) over () <= 300 as is_few from sought where not is_widest
),

chosen as (
    select doc
    from _collodb.postings_runs
    join (
        select w1, last_id, unnest([w1, last_id]) as word, unnest([1, 2]) as side from narrower where is_few
    ) using (word)
    group by doc, w1, last_id
    having bit_or(side) = 3
    union all
    select doc from _collodb.documents where exists (from narrower where not is_few)
),

holding as (
    select doc, words from _collodb.sentences where doc in (from chosen)
),

starts as (
    select w1 as id from sought
),

further as (
    select concept, count(*) as docs
    from (
        select concept
        from _collodb.spans(holding, starts)
        -- The planner takes an `unnest` for one row, and so never hashes the text.
        join (select unnest(list(sought), recursive := true) from sought) using (n, w1, w2, w3, w4, w5)
        group by concept, doc
        having not bool_or(is_widest)
    )
    group by concept
)

select concept, (least_docs + coalesce(docs, 0))::bigint as doc_freq
from query_table(concepts) left join further using (concept);
