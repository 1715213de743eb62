create or replace macro _collodb.term_model(signals) as table
select *, exp(4 - 1.9 * linked - 0.7 * further_words + 0.7 * first_nounness + 0.8 * last_nounness + 0.55 * finality + 0.2 * commonness - 0.35 * familiarity - 2.2 * odd) as quality from query_table(signals);
