-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.embedding_model(signals) as table
select
    *,
    exp(
        0.000::double
        + 2.264 * closeness
        - 0.435 * prior
    ) as boost
from query_table(signals);
