-- A word that the corpus lacks is a stop word if its main language or the user lists it.
create or replace view stopwords as
select distinct listed.word
from _collodb.stop_words as listed
left join (
    from _collodb.lexicon(1) where key in (select word from _collodb.stop_lists)
) as known on known.key = listed.word
where coalesce(is_stop, language = (from _collodb.language));

comment on view stopwords is 'One row a function word in force.';
