-- One row: the language that is pinned, or else whose function words cover most of the corpus.
create or replace view _collodb.language as
select coalesce(
    settings.language,
    (
        select stop_lists.language
        from _collodb.words
        join _collodb.stop_lists on stop_lists.word = lower(words.word)
        where is_listed and freq > 0
        group by stop_lists.language
        order by sum(freq) desc, stop_lists.language = 'en' desc, stop_lists.language
        limit 1
    ),
    'en'
) as language
from _collodb.settings;
