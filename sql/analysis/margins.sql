-- How often each word occurs in each period, with one of the tags if there are any.
-- The parameters leave one branch: the cheapest source that can tell.
create or replace temp table margins as
select period, id, sum(freq)::bigint as freq, null::boolean as is_stop_here
from (
    select (select any_value(period) from temp.periods) as period, id, freq
    from _collodb.words
    where $is_whole and $tag_ids is null and freq >= $min_freq
    union all
    select (select any_value(period) from temp.periods), word, freq
    from _collodb.analyses
    where $is_whole and list_contains($tag_ids::integer[], tag)
    union all
    select period, word, freq
    from _collodb.postings_runs join temp.periods using (doc)
    where not $is_whole and $tag_ids is null
    union all
    select period, word, 1
    from (select doc, unnest(words) as word, unnest(tags) as tag from _collodb.sentences)
    join temp.periods using (doc)
    where not $is_whole and list_contains($tag_ids::integer[], tag)
)
group by period, id;
