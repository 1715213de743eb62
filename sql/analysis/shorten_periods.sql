-- Cut each date down to its year, month or day, and count those that had a value but no date.
create or replace temp table periods as
select
    doc,
    tokens,
    nullif(regexp_extract(period::varchar, $start), '')::{type} as period,
    period::varchar as written
from temp.periods;

select count(period) as dated, min(written) filter (period is null and written != '') as example
from temp.periods;
