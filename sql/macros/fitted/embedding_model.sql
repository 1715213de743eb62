create or replace macro _collodb.embedding_model(signals) as table
select *, exp(2.5 * closeness) as boost from query_table(signals);
