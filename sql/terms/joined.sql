-- The concepts that hold together well enough to be joined, best first. One is left out if a longer
-- phrase of content words occurs as often.
with shorter as materialized (
    select concept, w1 as v1, w2 as v2, w3 as v3, w4 as v4, freq
    from term_forms
    where n between 2 and 4 and not is_elided and freq >= $min_freq
),

-- Whatever now occurs `min_freq` times did so at the last merge, or has changed since.
wider as materialized (
    select n, w1, w2, w3, w4, w5, concept, shorter.freq as own_freq, neighbour
    from (
        select *, w1 as neighbour, w2 as v1, w3 as v2, w4 as v3, w5 as v4
        from _collodb.parts() where n > 2 and (run > 0 or freq >= $min_freq)
        union all
        select *, case n when 3 then w3 when 4 then w4 else w5 end, w1, w2, if(n > 3, w3, 0), if(n > 4, w4, 0)
        from _collodb.parts() where n > 2 and (run > 0 or freq >= $min_freq)
    ) as parts
    join shorter using (v1, v2, v3, v4)
),

fragments as (
    select concept, freq
    from _collodb.counts_of(wider, $min_freq)
    join wider using (n, w1, w2, w3, w4, w5)
    where freq = own_freq
        and neighbour in (select id from _collodb.words where listed_in is null and not is_number and id = bare)
)

select list_prepend(term, _collodb.variants(forms, term)) as forms
from term_concepts
anti join fragments using (concept, freq)
where npmi(freq, left_freq, right_freq, total) >= $threshold or is_allowed
order by promise desc, term;
