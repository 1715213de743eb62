-- One row: the user's stop words, and whether they replace the built-in lists.
-- Two variables change them for one connection, even a read-only one.
create or replace view _collodb.own_stop_words as
select
    coalesce(getvariable('stopwords')::varchar[], stopwords) is not null as is_whole,
    list_concat(
        coalesce(getvariable('stopwords')::varchar[], stopwords),
        getvariable('extra_stopwords')::varchar[],
        extra_stopwords
    ) as words
from _collodb.settings;
