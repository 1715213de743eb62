-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.term_model(signals) as table
select
    *,
    exp(
        5.071::double
        - 2.569 * linked
        - 1.276 * genitive
        + 0.563 * romance_genitive
        - 0.730 * further_words
        + 1.452 * first_nounness
        + 1.409 * last_nounness
        + 0.580 * finality
        - 3.187 * odd
        + 0.588 * gerund
        - 0.698 * participle
        - 0.379 * length
        - 0.444 * familiarity
        + 0.140 * commonness
        - 0.236 * tagged_first
        - 0.729 * tagged_last
        + 0.680 * tagged_ending
        - 0.161 * tagged_finality
        + 0.148 * first_as_nominal
        + 0.687 * inner_as_nominal
        + 0.835 * last_as_nominal
        + 0.671 * head_as_noun
    ) as quality
from query_table(signals);
