-- The matcher's slots, each with its `weight` in tokens. The rarest is the anchor, sought first.
create or replace macro _collodb.plan(slots, tests) as table
with weights as (
    select
        test,
        sum(freq) as weight,
        min(id) = 0 as takes_gaps,
        if(min(id) = max(id), min(id), null) as sole
    from _collodb.words join (select distinct test, word as id from query_table(tests)) using (id)
    group by test
)

select
    pattern, size, slot, test, has_gaps, weight,
    row_number() over own = 1 as is_anchor,
    -- The one word that must follow, or (negated) come before. Many patterns may share an anchor.
    coalesce(
        case when lead(slot) over next = slot + 1 then lead(sole) over next end,
        case when lag(slot) over next = slot - 1 then -lag(sole) over next end,
        0
    ) as neighbour
from (select distinct pattern, size, slot, test, has_gaps from query_table(slots))
left join weights using (test)
window
    own as (
        partition by pattern
        -- Punctuation has no postings. If every slot takes it, the first that can must be a word.
        order by weight is not null, takes_gaps, if(takes_gaps, -sign(weight), weight), slot
    ),
    next as (partition by pattern order by slot);
