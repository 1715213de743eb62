-- Some `places` of each `listed` term, and those at which one word with its initial stands apart after it.
with own as (
    select
        "row", is_shown, draw, after, later, concept,
        {doc: doc, sentence: sentence, place: place, n: n, is_elided: is_elided} as place
    from term_sightings join listed using (concept)
),

glossed as (
    select own.*, coalesce(after = 0 and lower(word[1]) = strip_accents(lower(concept[1])), false) as is_glossed
    from own
    left join (
        select id, word from _collodb.words where length(word) between 2 and 8 and listed_in is null
    ) on id = later
)

select
    min_by(place, draw, $most) filter (is_shown) as places,
    min_by(place, draw, 5) filter (is_glossed) as glosses
from glossed
right join (select "row" from listed) using ("row")
group by "row"
order by "row";
