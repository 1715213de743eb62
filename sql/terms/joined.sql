-- The concepts that hold together well enough to be joined, best first. One is left out if a longer
-- phrase of content words occurs as often.
with longer as materialized (
    from _collodb.counts($min_freq) where n > 2
),

content as (
    select id from _collodb.words where listed_in is null and not is_number and id = bare
),

parts as (
    select w2 as w1, w3 as w2, w4 as w3, w5 as w4, freq from longer where w1 in (from content)
    union all
    select w1, w2, if(n > 3, w3, 0), if(n > 4, w4, 0), freq
    from longer
    where case n when 3 then w3 when 4 then w4 else w5 end in (from content)
),

fragments as (
    select concept, freq from term_forms semi join parts using (w1, w2, w3, w4, freq)
    where w5 = 0 and not is_elided
)

select list_prepend(term, _collodb.variants(forms, term)) as forms
from term_concepts
anti join fragments using (concept, freq)
where npmi(freq, left_freq, right_freq, total) >= $threshold or is_allowed
order by promise desc, term;
