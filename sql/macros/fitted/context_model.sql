-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.context_model(signals) as table
select
    *,
    exp(
        0.000::double
        + 0.408 * left_freedom
        + 0.504 * right_freedom
        + 0.630 * link_freedom
    ) as wholeness
from query_table(signals);
