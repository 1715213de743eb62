-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.keyphrase_model(signals) as table
select
    *,
    exp(
        0.000::double
        + 1.000 * words
        + 0.377 * repeats
        - 0.167 * single_repeats
        - 0.351 * lateness
        + 0.473 * spread
        + 0.107 * rarity
        + 0.507 * recurs
        + 0.200 * freedom
        - 2.873 * attached
        - 1.500 * buried
    ) as weight
from query_table(signals);
