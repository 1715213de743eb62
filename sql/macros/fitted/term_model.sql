-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.term_model(signals) as table
select
    *,
    exp(
        5.028::double
        - 2.559 * linked
        - 0.872 * genitive
        - 0.715 * further_words
        + 1.429 * first_nounness
        + 1.432 * last_nounness
        + 0.575 * finality
        - 3.239 * odd
        + 0.592 * gerund
        - 0.680 * participle
        - 0.367 * length
        - 0.441 * familiarity
        + 0.141 * commonness
    ) as quality
from query_table(signals);
