-- One row for each run of up to `max_n` tokens that starts with a content word, in a relation of
-- sentences. `w1` is that word's pool. `before` and `after` are the tokens beside the run.
create or replace macro _collodb.spans(relation, vocabulary) as table
with shifted as (
    select
        * exclude (words),
        unnest(list_prepend(0, words)) as x0,
        unnest(words) as x1,
        unnest(words[2:]) as x2,
        unnest(if(max_n > 1, words[3:], null)) as x3,
        unnest(if(max_n > 2, words[4:], null)) as x4,
        unnest(if(max_n > 3, words[5:], null)) as x5,
        unnest(if(max_n > 4, words[6:], null)) as x6
    from query_table(relation), (select max(max_n) as max_n from _collodb.settings)
),

starts as (
    select shifted.* exclude (x0, x1, max_n), pool as w1, if(is_elided, 0, x0) as before
    from shifted
    left join query_table(vocabulary) on id = x1
    -- A plain test would make this an inner join, whose size the planner takes to be tiny.
    where is_content is not false and x1 > 0
)

select
    * exclude (x2, x3, x4, x5, x6),
    if(n > 1, x2, 0) as w2,
    if(n > 2, x3, 0) as w3,
    if(n > 3, x4, 0) as w4,
    if(n > 4, x5, 0) as w5,
    case n when 1 then x2 when 2 then x3 when 3 then x4 when 4 then x5 else x6 end as after
from starts, (select unnest(range(1, max_n + 1))::integer as n from _collodb.settings);
