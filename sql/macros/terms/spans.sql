-- One row for each run of up to `max_n` words that begins with one of `starts`, in a relation of
-- sentences. No run crosses punctuation. `before`, `after` and `later` are the tokens around it.
create or replace macro _collodb.spans(relation, starts) as table
with placed as (
    select
        * exclude (words),
        coalesce(words[place - 1], 0) as before,
        words[place + 1] as x2, words[place + 2] as x3, words[place + 3] as x4,
        words[place + 4] as x5, words[place + 5] as x6, words[place + 6] as x7
    from (
        select *, unnest(words) as w1, generate_subscripts(words, 1)::integer as place
        from query_table(relation)
    )
    -- A bare `in` would be a join, which may copy a sentence for each of its tokens.
    where coalesce(w1 in (select id from query_table(starts)), false)
),

sized as (
    select
        placed.*,
        unnest([1, 2, 3, 4, 5][:least(max_n, case 0 when x2 then 1 when x3 then 2 when x4 then 3 when x5 then 4 end)]) as n
    from placed, _collodb.settings
)

select
    * exclude (x2, x3, x4, x5, x6, x7),
    if(n > 1, x2, 0) as w2, if(n > 2, x3, 0) as w3, if(n > 3, x4, 0) as w4, if(n > 4, x5, 0) as w5,
    case n when 1 then w1 when 2 then x2 when 3 then x3 when 4 then x4 else x5 end as last_id,
    case n when 1 then x2 when 2 then x3 when 3 then x4 when 4 then x5 else x6 end as after,
    case n when 1 then x3 when 2 then x4 when 3 then x5 when 4 then x6 else x7 end as later
from sized;
