create or replace temp table leaving as
select doc, tokens from _collodb.documents semi join docs using (doc);

select sum(tokens)::bigint as tokens from temp.leaving;
