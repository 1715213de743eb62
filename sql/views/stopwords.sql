-- Two variables change the list for one connection, even a read-only one.
create or replace view stopwords as
with chosen as (
    select
        coalesce(getvariable('stopwords')::varchar[], settings.stopwords) as own,
        list_concat(getvariable('extra_stopwords')::varchar[], extra_stopwords) as extra
    from _collodb.settings
)

select word
from _collodb.stop_lists
where language = (select language from _collodb.language) and (select own is null from chosen)
union
select unnest(list_concat(own, extra)) from chosen;

comment on view stopwords is 'One row a function word in force.';
