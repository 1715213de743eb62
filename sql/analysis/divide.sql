-- Each document's side of a comparison, and the tokens on the two sides.
create or replace temp table divided as
select
    doc,
    tokens,
    case
        when doc in (select doc from temp.focus) and commit > $since then 1
        when doc in (select doc from temp.against) then 2
        else 3
    end as side
from _collodb.documents;

select
    coalesce(sum(tokens) filter (side = 1), 0)::bigint as focus,
    coalesce(sum(tokens) filter (side = 2), 0)::bigint as against
from temp.divided;
