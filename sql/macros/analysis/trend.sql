-- One row a `period` of a relation of documents, with a pattern's 2×2 table in that period alone.
create or replace macro _collodb.trend(relation, pattern_ids) as table
with seen as (
    select doc, 'whole' as piece, len(starts) as times
    from _collodb.matches(pattern_ids)
    union all
    select doc, 'head', len(starts)
    from _collodb.matches(pattern_ids[:-2])
    union all
    select doc, 'tail', len(starts)
    from _collodb.matches(case when len(pattern_ids) > 1 then pattern_ids[-1:] else [] end)
),

by_document as (
    select
        doc,
        sum(times) filter (piece = 'whole') as whole,
        sum(times) filter (piece = 'head') as head,
        sum(times) filter (piece = 'tail') as tail
    from seen
    group by doc
),

by_period as (
    select
        period,
        coalesce(sum(whole), 0)::bigint as freq,
        count(*) filter (whole > 0) as doc_freq,
        coalesce(sum(head), 0)::bigint as head,
        coalesce(sum(tail), 0)::bigint as tail,
        sum(tokens)::bigint as total
    from query_table(relation)
    left join by_document using (doc)
    group by period
)

select
    period,
    freq,
    doc_freq,
    1e6 * freq / nullif(total, 0) as per_million,
    case when len(pattern_ids) > 1 then head end as left_freq,
    case when len(pattern_ids) > 1 then tail end as right_freq,
    total
from by_period;

-- One row a value of `by`, which is an expression on `documents`, with the phrase's measures there.
create or replace macro trend(phrase, "by") as table
with periods as (
    select doc, tokens, "by" as period
    from (select *, sources[1] as source from _collodb.documents)
),

tables as (
    from _collodb.trend(periods, _collodb.pattern(phrase))
)

from measured(tables) order by period;
