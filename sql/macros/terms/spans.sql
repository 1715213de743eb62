-- One row for each run of up to `max_n` tokens that starts with a content word, in a relation of
-- sentences. `w1` is that word's pool. `before` and `after` are the tokens beside the run.
create or replace macro _collodb.spans(relation, vocabulary) as table
with shifted as (
    select
        * exclude (words),
        unnest(list_prepend(0, words)) as x0,
        unnest(words) as x1,
        unnest(words[2:]) as x2,
        unnest(case when max_n > 1 then words[3:] end) as x3,
        unnest(case when max_n > 2 then words[4:] end) as x4,
        unnest(case when max_n > 3 then words[5:] end) as x5,
        unnest(case when max_n > 4 then words[6:] end) as x6
    from query_table(relation), (select max(max_n) as max_n from _collodb.settings)
),

starts as (
    select
        shifted.* exclude (x0, x1, max_n),
        pool as w1,
        case when is_elided then 0 else x0 end as before
    from shifted
    left join query_table(vocabulary) on id = x1
    -- A plain test would make this an inner join, whose size the planner takes to be tiny.
    where is_content is not false and x1 > 0
)

select
    * exclude (x2, x3, x4, x5, x6),
    case when n > 1 then x2 else 0 end as w2,
    case when n > 2 then x3 else 0 end as w3,
    case when n > 3 then x4 else 0 end as w4,
    case when n > 4 then x5 else 0 end as w5,
    case n when 1 then x2 when 2 then x3 when 3 then x4 when 4 then x5 else x6 end as after
from starts, (select unnest(range(1, max_n + 1))::integer as n from _collodb.settings);
