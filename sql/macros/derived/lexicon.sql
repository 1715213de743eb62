-- One row a word that occurs `min_freq` times or more, and row 0, which stands for no word.
-- `word` is as shown and `key` as counted. An elided form is a stop word when all its parts are.
create or replace macro _collodb.lexicon(min_freq) as table
with listed as materialized (
    from stopwords
),

frequent as (
    from _collodb.words where freq >= min_freq
),

stops as (
    select id from frequent semi join listed on lower(coalesce(label, frequent.word)) = listed.word
    union
    select id
    from (select id, unnest(string_split(lower(word), '''')) as part from frequent where '''' in word)
    left join listed on part = listed.word
    group by id
    having count(listed.word) = count(*)
)

select
    id,
    coalesce(label, word) as word,
    frequent.word as key,
    freq,
    doc_freq,
    id in (from stops) as is_stop,
    is_number
from frequent
union all
select 0, null, null, 0, 0, false, false;
