-- One row a word of a relation of `id`s, in each language that it occurs in, with its `own_freq` there.
create or replace macro _collodb.spoken_words(relation) as table
with seen as (
    select word as id, languages.language, sum(freq)::bigint as own_freq
    from _collodb.habits_runs as runs
    join _collodb.languages on detected is not distinct from runs.language
    where word in (select id from query_table(relation))
    group by all
    having own_freq > 0
)

select language, own_freq, words.*, null::double as familiarity
from _collodb.words join seen using (id);
