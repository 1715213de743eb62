-- As in CWB, the shortest hit stands for all that start on a word, and none lies inside another.
create or replace temp table hits as
from (
    select pattern % $count as pattern, doc, sentence, position, min(n) as n
    from temp.hits
    group by all
)
qualify coalesce(
    position + n > max(position + n) over (
        partition by pattern, doc, sentence order by position
        rows between unbounded preceding and 1 preceding
    ),
    true
);
