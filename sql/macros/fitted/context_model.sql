create or replace macro _collodb.context_model(signals) as table
select *, exp(0.5 * left_freedom + 0.55 * right_freedom) as wholeness from query_table(signals);
