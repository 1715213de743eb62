-- The rows of a relation whose `ngram` lies from `first_word` to `beyond`, as it always does. From
-- this and a filter on `ngram`, DuckDB works out the first word, and reads only its counts.
-- It draws one such conclusion at each join, so there are two, each to one row. It takes that row
-- for many, and so never builds a hash table of the n-grams.
create or replace macro _collodb.by_first_word(relation) as table
select * exclude (first_word, beyond, one, two)
from (
    from query_table(relation), (from range(500) as t (one) where one = 0) where first_word <= ngram
), (select 0 as two)
where beyond >= ngram;
