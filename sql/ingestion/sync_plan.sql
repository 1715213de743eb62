-- Each document that some of the sources named have stopped holding, and the sources it has left.
create or replace temp table dropped as
with holdings as (
    select doc, doc_id, unnest(sources) as source from _collodb.documents
),

lost as (
    select doc, list(source) as lost
    from holdings
    semi join (from named where not is_bad) using (source)
    anti join temp.seen using (doc_id, source)
    anti join temp.leaving using (doc)
    group by doc
)

select
    doc,
    tokens,
    lost,
    list_has_all(lost, sources) and doc_id not in (select doc_id from temp.seen) as is_gone
from lost
join _collodb.documents using (doc);

-- For each path named: what it gave now, what it had given before, and how much of that goes.
with before as (
    select place, count(distinct doc) as held, count(distinct doc) filter (is_gone) as leaving
    from (select doc, unnest(sources) as source from _collodb.documents where commit < $since)
    join named using (source)
    left join temp.dropped using (doc)
    group by place
)

select
    place,
    bool_or(source in (select source from temp.seen)) as read,
    bool_or(is_bad) as is_bad,
    coalesce(any_value(held), 0) as held,
    coalesce(any_value(leaving), 0) as leaving
from named
left join before using (place)
group by place
order by place;
