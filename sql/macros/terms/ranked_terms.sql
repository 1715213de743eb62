-- One row a term, for rows of `_collodb.concepts` and their `_collodb.sightings`.
create or replace macro _collodb.ranked_terms(concepts, sightings) as table
with signals as (
    from _collodb.term_signals(concepts, sightings)
)

select
    term, n::integer as n, freq, promise * least(wholeness, 1) as score,
    if(shape = repeat('c', n), 'open', 'compositional') as kind,
    _collodb.variants(forms, term) as variants,
    left_freq, right_freq, total, concept
from _collodb.context_model(signals);
