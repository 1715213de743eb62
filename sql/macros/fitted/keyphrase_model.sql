-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.keyphrase_model(signals) as table
select
    *,
    exp(
        0.000::double
        - 1.693 * linked
        - 1.260 * genitive
        + 0.777 * romance_genitive
        + 0.059 * further_words
        + 0.574 * first_nounness
        + 0.169 * last_nounness
        + 0.257 * finality
        - 0.859 * odd
        + 0.716 * gerund
        - 0.644 * participle
        - 0.748 * single
        + 0.428 * repeats
        - 0.065 * single_repeats
        - 0.339 * lateness
        + 0.599 * spread
        + 0.520 * freedom
        + 0.136 * rarity
        + 0.520 * recurs
        + 1.124 * romance_single
        + 0.210 * burstiness
        + 0.342 * length
        - 0.164 * familiarity
        + 0.069 * tagged_first
        - 0.236 * tagged_last
        + 0.186 * tagged_ending
        + 0.211 * first_as_nominal
        + 0.288 * last_as_nominal
        + 0.207 * head_as_noun
    ) as weight
from query_table(signals);
