-- Each document's period, and its year, month, week (as its Monday) or day if `$per` asks for one.
create or replace temp table periods as
select
    doc,
    tokens,
    value as period,
    nullif(
        case $per::varchar
            when 'year' then regexp_extract(value::varchar, '^\d{4}')
            when 'month' then regexp_extract(value::varchar, '^\d{4}-\d\d')
            when 'day' then regexp_extract(value::varchar, '^\d{4}-\d\d-\d\d')
            when 'week' then
                strftime(date_trunc('week', try_cast(left(value::varchar, 10) as date)), '%Y-%m-%d')
        end,
        ''
    ) as shortened
from temp.valued;

select
    count(shortened) as dated,
    min(period::varchar) filter (shortened is null and period::varchar != '') as example
from temp.periods;
