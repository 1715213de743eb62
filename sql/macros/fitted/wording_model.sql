-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.wording_model(signals) as table
select
    *,
    exp(
        0.000::double
        - 1.592 * linked
        - 0.940 * genitive
        + 0.671 * romance_genitive
        + 0.047 * further_words
        + 0.568 * first_nounness
        + 0.199 * last_nounness
        + 0.306 * finality
        - 1.108 * odd
        + 0.642 * gerund
        - 0.507 * participle
        - 0.521 * single
        + 0.744 * romance_single
        + 0.234 * burstiness
        + 0.423 * last_length
        - 0.114 * first_documents
        - 0.138 * familiarity
        + 0.113 * tagged_first
        - 0.289 * tagged_last
        + 0.255 * tagged_ending
        - 0.162 * tagged_finality
        + 0.185 * first_as_nominal
        + 0.395 * inner_as_nominal
        + 0.345 * last_as_nominal
        + 0.230 * head_as_noun
    ) as wording
from query_table(signals);
