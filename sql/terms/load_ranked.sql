-- Read the concepts with a `promise` of `least` or more in the text, and score them.
create or replace temp table term_sightings as
with promising as (
    from term_concepts where promise >= $least and ($n is null or n = $n)
)

from _collodb.sightings(promising, term_forms);

create or replace temp table term_ranked as
with promising as (
    from term_concepts where promise >= $least and ($n is null or n = $n)
)

from _collodb.ranked_terms(promising, term_sightings);
