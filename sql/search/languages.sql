-- How many of the documents `$within` are in each language, and their words.
select language, count(*) as documents, sum(tokens)::bigint as tokens
from query_table($within)
group by language;
