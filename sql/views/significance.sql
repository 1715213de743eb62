create or replace view significance as
with scored as (
    from scores
)

from tested(scored);

comment on view significance is
'One row an n-gram, as in scores, with p-values. Needs the UDFs of a collodb connection.';
