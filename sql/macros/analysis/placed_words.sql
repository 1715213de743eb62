-- One row a word of the corpus, with its place among the `bare` words of its sentence.
-- `word_ids`, unless null, keeps the sentences that hold one of those words.
-- A CTE would not do: a stored macro loses `not materialized`, and DuckDB then keeps every row.
create or replace macro _collodb.placed_words(word_ids) as table
select doc, bare, unnest(bare) as id, generate_subscripts(bare, 1) as nth
from (
    select doc, list_filter(words, lambda id: id > 0) as bare
    from _collodb.sentences
    where word_ids is null or list_has_any(words, word_ids)
);
