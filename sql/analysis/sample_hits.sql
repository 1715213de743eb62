-- Keep the hits that were drawn.
create or replace temp table hits as
select * exclude (nth)
from (
    select *, row_number() over (partition by doc order by sentence, position, hits) as nth
    from temp.hits
    where doc in (select doc from temp.drawn)
)
semi join temp.drawn using (doc, nth);
