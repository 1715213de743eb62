-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.wording_model(signals) as table
select
    *,
    exp(
        0.000::double
        - 1.592 * linked
        - 0.941 * genitive
        + 0.671 * romance_genitive
        + 0.047 * further_words
        + 0.567 * first_nounness
        + 0.198 * last_nounness
        + 0.307 * finality
        - 1.092 * odd
        + 0.642 * gerund
        - 0.506 * participle
        - 0.520 * single
        + 0.743 * romance_single
        + 0.235 * burstiness
        + 0.418 * last_length
        - 0.113 * first_documents
        - 0.138 * familiarity
        + 0.113 * tagged_first
        - 0.288 * tagged_last
        + 0.254 * tagged_ending
        - 0.163 * tagged_finality
        + 0.186 * first_as_nominal
        + 0.395 * inner_as_nominal
        + 0.346 * last_as_nominal
        + 0.230 * head_as_noun
    ) as wording
from query_table(signals);
