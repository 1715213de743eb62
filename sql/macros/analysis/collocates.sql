-- One row a word seen near a pattern. Its 2×2 table divides the corpus into the positions that
-- the windows really cover (`left_freq`) and the rest.
-- Counting documents is slow, so `doc_freq` is null unless `with_docs`.
create or replace macro _collodb.collocates(
    pattern_ids, left_reach, right_reach, min_freq, all_words, with_docs
) as table
with seen as (
    select
        id,
        count(*) as freq,
        count(distinct doc) as doc_freq,
        sum(distance) as summed,
        sum(distance * distance) as squared,
        sum(count(*)) over ()::bigint as positions
    from _collodb.neighbours(pattern_ids, left_reach, right_reach)
    group by id
)

select
    known.word,
    seen.freq,
    case when with_docs then seen.doc_freq end as doc_freq,
    summed / seen.freq as mean_offset,
    _collodb.deviation(seen.freq, summed, squared) as sd_offset,
    positions as left_freq,
    known.freq as right_freq,
    (select sum(freq)::bigint from _collodb.words) as total
from seen
join _collodb.lexicon(min_freq) as known using (id)
where seen.freq >= min_freq and (all_words or not (is_stop or is_number));

-- One row a word seen near a phrase, with its offsets and every association measure.
create or replace macro collocates(
    phrase, "left" := 5, "right" := 5, min_freq := 3, all_words := false
) as table
with tables as (
    select * exclude (doc_freq)
    from _collodb.collocates(_collodb.pattern(phrase), "left", "right", min_freq, all_words, false)
)

from measured(tables);
