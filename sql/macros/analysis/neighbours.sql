-- One row a word within reach of a relation of hits, in its sentence. The words between two hits are
-- shared out to the nearer that reaches them, so that each counts once; a tie goes to the earlier.
create or replace macro _collodb.neighbours(hits, left_reach, right_reach) as table
with gaps as (
    select
        doc, words, tags, lead, n,
        position - lag(position + n) over in_order as behind,
        lead(position) over in_order - position - n as ahead
    from _collodb.contexts(hits, left_reach, right_reach)
    window in_order as (partition by doc, sentence order by position)
),

placed as (
    select
        doc,
        unnest(words) as id,
        unnest(tags) as tag,
        generate_subscripts(words, 1) - lead as nth,
        n,
        coalesce(greatest(behind // 2, behind - right_reach), left_reach) as back,
        coalesce(greatest((ahead + 1) // 2, ahead - left_reach), right_reach) as forward
    from gaps
)

select doc, id, tag, if(nth <= 0, nth - 1, nth - n) as distance
from placed
where if(nth <= 0, 1 - nth <= back, nth - n between 1 and forward);
