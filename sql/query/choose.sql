create or replace temp table {table} as
select _doc as doc, _tokens as tokens
from {fielded}
where (
    {expression}
);
