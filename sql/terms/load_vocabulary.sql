-- The words that occur `floor` times or more; if there are `spellings`, only those that they spell.
create or replace temp table term_vocabulary as
with wanted as (
    select id from _collodb.words
    where freq >= $floor and ($everything or bare in (
        select id from _collodb.words
        where if('-' in word, replace(word, '-', ''), word) in (select spelling from spellings)
    ))
),

spoken as (
    from _collodb.spoken_words(wanted)
)

from _collodb.term_words(spoken);
