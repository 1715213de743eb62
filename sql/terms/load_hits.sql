-- Some occurrences of each `listed` term, in sentences short enough to quote, as the matcher would leave them.
create or replace temp table hits as
select "row" as pattern, doc, sentence, place, n as size
from term_sightings join listed using (concept)
where is_shown and entries <= 300
qualify row_number() over (partition by "row" order by draw) <= 100;
