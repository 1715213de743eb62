-- The `doc_freq` of each `listed` term.
with wanted as (
    from term_concepts semi join listed using (concept)
)

select doc_freq
from listed join _collodb.spread(wanted, term_forms, term_sightings) using (concept)
order by "row";
