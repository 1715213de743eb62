-- One row a word seen near some hits, in each `period` of the relation `periods` of documents. Its
-- 2×2 table divides a period into the positions that the windows really cover (`left_freq`) and the
-- rest. `margins` has each word's (period, id, freq), and `is_stop_here` where that differs from
-- the whole index. `tag_ids`, unless null, keeps some tokens only.
create or replace macro _collodb.collocates(
    hits, periods, margins, left_reach, right_reach, tag_ids, min_freq, all_words
) as table
with seen as (
    select
        period,
        id,
        tag_ids is null or list_contains(tag_ids, tag) as is_wanted,
        count(*) as freq,
        count(distinct doc) as doc_freq,
        sum(distance) as summed,
        sum(distance * distance) as squared,
        sum(count(*)) over (partition by period)::bigint as positions
    from _collodb.neighbours(hits, left_reach, right_reach)
    join query_table(periods) using (doc)
    group by period, id, is_wanted
),

sizes as (
    select period, sum(tokens)::bigint as total, sum(times)::bigint as node_freq
    from query_table(periods)
    left join (select doc, count(*) as times from query_table(hits) group by doc) using (doc)
    group by period
)

select
    seen.period,
    known.word,
    seen.freq,
    seen.doc_freq,
    summed / seen.freq as mean_offset,
    _collodb.deviation(seen.freq, summed, squared) as sd_offset,
    node_freq,
    positions as left_freq,
    margin.freq as right_freq,
    total
from seen
join _collodb.lexicon(min_freq) as known using (id)
join query_table(margins) as margin
    on margin.id = seen.id and margin.period is not distinct from seen.period
join sizes on sizes.period is not distinct from seen.period
where is_wanted and seen.freq >= min_freq
    and (all_words or not (coalesce(is_stop_here, is_stop) or is_number));

-- One row a word seen near a phrase, with its offsets and every association measure.
-- Dice takes the plain frequencies of the two, as in Sketch Engine.
create or replace macro collocates(
    phrase, "left" := 5, "right" := 5, min_freq := 3, all_words := false
) as table
with nodes as materialized (
    from _collodb.found(phrase)
),

one_period as (
    select doc, tokens, 0 as period from _collodb.documents
),

word_counts as (
    select 0 as period, id, freq, null::boolean as is_stop_here from _collodb.words
),

tables as (
    select * exclude (period, doc_freq)
    from _collodb.collocates(
        nodes, one_period, word_counts, "left", "right", null::integer[], min_freq, all_words
    )
)

select
    * exclude (node_freq) replace (
        dice(freq, node_freq, right_freq, total) as dice,
        log_dice(freq, node_freq, right_freq, total) as log_dice
    ),
    node_freq
from measured(tables);
