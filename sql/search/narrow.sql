-- What scoring needs of the documents in `temp.chosen`.
create or replace temp table searched as
select doc, tokens, language from _collodb.documents semi join temp.chosen using (doc);
