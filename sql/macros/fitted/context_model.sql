-- Written by tests/benchmarks/fit_terms.py.
create or replace macro _collodb.context_model(signals) as table
select
    *,
    exp(
        0.000::double
        + 0.406 * left_freedom
        + 0.501 * right_freedom
        + 0.628 * link_freedom
    ) as wholeness
from query_table(signals);
