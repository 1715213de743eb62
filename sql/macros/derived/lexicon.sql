-- One row a word that occurs `min_freq` times or more, and row 0, which stands for no word.
-- `word` is as shown and `key` as counted. `stop_freq` counts its occurrences as a stop word, which
-- in a corpus of several languages may be only some.
create or replace macro _collodb.lexicon(min_freq) as table
with frequent as materialized (
    from _collodb.words where freq >= min_freq
),

own as materialized (
    select unnest(words) as part from _collodb.own_stop_words
),

stops as (
    select id, sum(seen.freq)::bigint as stop_freq
    from _collodb.word_languages_runs as seen
    join (from frequent where listed_in is not null) on id = seen.word
    join _collodb.languages on detected is not distinct from seen.language
    where languages.language in listed_in and not (select is_whole from _collodb.own_stop_words)
    group by id
    union all
    select id, freq from frequent semi join own on lower(coalesce(label, word)) = part
    union all
    -- An elided form is a stop word when all its parts are.
    select id, any_value(freq)
    from (
        select id, freq, unnest(string_split(lower(word), '''')) as part
        from frequent
        where '''' in word and exists (from own)
    )
    group by id
    having bool_and(part in (from own))
)

select
    id,
    coalesce(label, word) as word,
    frequent.word as key,
    bare as bare_id,
    freq,
    doc_freq,
    coalesce(stop_freq, 0) as stop_freq,
    coalesce(2 * stop_freq >= freq, false) as is_stop,
    is_number
from frequent
left join (select id, max(stop_freq) as stop_freq from stops group by id) using (id)
union all
select 0, null, null, 0, 0, 0, 0, false, false;
