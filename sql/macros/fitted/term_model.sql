-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.term_model(signals) as table
select
    *,
    exp(
        5.017::double
        - 2.570 * linked
        - 1.277 * genitive
        + 0.565 * romance_genitive
        - 0.730 * further_words
        + 1.458 * first_nounness
        + 1.411 * last_nounness
        + 0.580 * finality
        - 3.248 * odd
        + 0.587 * gerund
        - 0.700 * participle
        - 0.366 * length
        - 0.444 * familiarity
        + 0.140 * commonness
        - 0.222 * tagged_first
        - 0.663 * tagged_last
        + 0.719 * tagged_ending
        + 0.145 * first_as_nominal
        + 0.792 * last_as_nominal
        + 0.653 * head_as_noun
    ) as quality
from query_table(signals);
