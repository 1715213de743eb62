-- One row an n-gram with an end that is a stop word in only some of the corpus's languages: how
-- often it stands in the others. `known` holds rows of `lexicon`.
create or replace macro _collodb.open_phrases(known) as table
with mixed as materialized (
    select id from query_table(known) where stop_freq between 1 and freq - 1
)

select w1, w2, w3, w4, w5, sum(freq)::bigint as open_freq
from (
    from _collodb.open_phrases_runs semi join mixed on id = w1
    union all
    from _collodb.open_phrases_runs
    semi join mixed on id = coalesce(nullif(w5, 0), nullif(w4, 0), nullif(w3, 0), w2)
    anti join mixed as first on first.id = w1
)
group by all;
