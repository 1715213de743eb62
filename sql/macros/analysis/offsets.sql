-- One row an offset from a pattern, with how often one word stands there.
create or replace macro _collodb.offsets(pattern_ids, word_id, left_reach, right_reach) as table
with seen as (
    select distance, count(*) as freq
    from _collodb.neighbours(pattern_ids, left_reach, right_reach)
    where id = word_id
    group by distance
)

select distance as "offset", coalesce(freq, 0) as freq
from range(-left_reach, right_reach + 1) as steps (distance)
left join seen using (distance)
where distance != 0
order by distance;

-- One row an offset from a phrase, with how often a word stands there.
create or replace macro offsets(phrase, collocate, "left" := 5, "right" := 5) as table
from _collodb.offsets(_collodb.pattern(phrase), _collodb.pattern(collocate)[1], "left", "right");
