create or replace temp table typed_values as
select unnest(list_distinct(value)) as value, documents from temp.typed_values;
