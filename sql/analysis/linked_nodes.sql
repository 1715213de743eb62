-- Keep the links that start where a hit of a query does.
create or replace temp table hits as
select nodes.*, partner from temp.hits join temp.nodes using (doc, sentence, position);
