-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.term_model(signals) as table
select
    *,
    exp(
        5.006::double
        - 2.563 * linked
        - 1.274 * genitive
        + 0.565 * romance_genitive
        - 0.728 * further_words
        + 1.455 * first_nounness
        + 1.406 * last_nounness
        + 0.578 * finality
        - 3.241 * odd
        + 0.585 * gerund
        - 0.699 * participle
        - 0.365 * length
        - 0.443 * familiarity
        + 0.140 * commonness
        - 0.233 * tagged_first
        - 0.727 * tagged_last
        + 0.678 * tagged_ending
        - 0.161 * tagged_finality
        + 0.147 * first_as_nominal
        + 0.687 * inner_as_nominal
        + 0.833 * last_as_nominal
        + 0.670 * head_as_noun
    ) as quality
from query_table(signals);
