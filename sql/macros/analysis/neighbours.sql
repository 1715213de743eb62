-- One row a word within reach of a pattern, in its sentence. The words between two matches are
-- shared out to the nearer that reaches them, so that each counts once; a tie goes to the earlier.
create or replace macro _collodb.neighbours(pattern_ids, left_reach, right_reach) as table
with hits as (
    select doc, words, n, starts, unnest(starts) as start, generate_subscripts(starts, 1) as nth
    from _collodb.matches(pattern_ids)
),

gaps as (
    select
        doc,
        words,
        start,
        start + n - 1 as stop,
        start - starts[nth - 1] - n as behind,
        starts[nth + 1] - start - n as ahead
    from hits
),

reaches as (
    select
        *,
        coalesce(greatest(behind // 2, behind - right_reach), start - 1) as back,
        coalesce(greatest((ahead + 1) // 2, ahead - left_reach), len(words) - stop) as forward
    from gaps
)

select doc, words[case when distance < 0 then start else stop end + distance] as id, distance
-- DuckDB takes an `unnest` for one row, so it never stores the other side of this product.
from reaches, (select unnest(range(-left_reach, right_reach + 1)) as distance)
where distance != 0 and case when distance < 0 then -distance <= back else distance <= forward end;
