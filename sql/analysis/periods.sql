create or replace temp table periods as
select _doc as doc, _tokens as tokens, (
    {expression}
) as period
from {fielded}
where _doc in (select doc from {documents});
