-- Some places of each `listed` term, and as glosses those at which one word with its initial stands apart after it.
with own as not materialized (
    from term_sightings join listed using (concept)
)

select "row", doc, sentence, place, n, is_elided, is_gloss
from (
    select false as is_gloss, * from own where is_shown
    union all
    select true, own.*
    from own join _collodb.words on id = later
    where after = 0 and length(word) between 2 and 8 and listed_in is null
        and lower(word[1]) = strip_accents(lower(concept[1]))
)
qualify row_number() over (partition by "row", is_gloss order by draw) <= if(is_gloss, 5, $most);
