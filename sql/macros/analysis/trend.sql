-- One row a `period` of a relation of documents, with a phrase's 2×2 table in that period alone.
-- In `counts`, pattern 0 is the phrase, 1 all but its last word, and 2 its last word.
create or replace macro _collodb.trend(periods, counts, has_parts) as table
with by_document as (
    select
        doc,
        sum(freq) filter (pattern = 0) as whole,
        sum(freq) filter (pattern = 1) as head,
        sum(freq) filter (pattern = 2) as tail
    from query_table(counts)
    group by doc
)

select
    period,
    coalesce(sum(whole), 0)::bigint as freq,
    count(whole) as doc_freq,
    1e6 * freq / nullif(sum(tokens), 0) as per_million,
    case when has_parts then coalesce(sum(head), 0)::bigint end as left_freq,
    case when has_parts then coalesce(sum(tail), 0)::bigint end as right_freq,
    sum(tokens)::bigint as total
from query_table(periods)
left join by_document using (doc)
group by period;

-- One row a value of `by`, which is an expression on `documents`, with the phrase's measures there.
create or replace macro trend(phrase, "by") as table
with dated as (
    select doc, tokens, "by" as period
    from _collodb.described()
),

pieces as (
    from (
        values
            (0, phrase, true),
            (1, regexp_extract(trim(phrase), '^(.*) ', 1), true),
            (2, regexp_extract(trim(phrase), ' ([^ ]+)$', 1), false)
    ) as typed (pattern, phrase, elides)
),

sought as materialized (
    from _collodb.pattern(pieces)
),

piece_counts as (
    from _collodb.frequencies(sought, sought, '_collodb.documents', false)
),

tables as (
    from _collodb.trend(dated, piece_counts, ' ' in trim(phrase))
)

from measured(tables) order by period;
