-- One row a word or n-gram, with its counts on two sides. A relation gives each document's `side`:
-- 1 for the part in focus, 2 for what it is set against, and 3 for neither. `size` 0 is any length.
create or replace macro _collodb.compare(relation, size, min_freq, all_words) as table
with sides as materialized (
    select doc, tokens, side from query_table(relation)
),

-- The largest side is never read: its counts are what the others leave of the index's.
sizes as materialized (
    select
        coalesce(sum(tokens) filter (side = 1), 0)::bigint as focus_size,
        coalesce(sum(tokens) filter (side = 2), 0)::bigint as against_size,
        (select side from sides group by side order by sum(tokens) desc, side limit 1) as largest
    from sides
),

candidates as materialized (
    select ngram, n, w1, w2, w3, w4, w5, freq, doc_freq
    from _collodb.phrases(min_freq, all_words)
    where size in (0, n)
    union all
    select word, 1, id, 0, 0, 0, 0, freq, doc_freq
    from _collodb.lexicon(min_freq)
    where size <= 1 and id > 0 and (all_words or not (is_stop or is_number))
),

scanned as (
    select
        doc, side, unnest(words) as w1, unnest(words[2:]) as w2, unnest(words[3:]) as w3,
        unnest(words[4:]) as w4, unnest(words[5:]) as w5
    from _collodb.sentences
    join sides using (doc)
    where side != (select largest from sizes)
),

runs as (
    select
        doc, side, n, w1,
        case when n > 1 then w2 else 0 end as w2,
        case when n > 2 then w3 else 0 end as w3,
        case when n > 3 then w4 else 0 end as w4,
        case when n > 4 then w5 else 0 end as w5
    from scanned, (select distinct n from candidates)
    -- A bare `in` is a join whose sides DuckDB may swap, and it would then hash the whole corpus.
    where coalesce(w1 in (select distinct w1 from candidates), false)
),

seen as (
    select
        n, w1, w2, w3, w4, w5,
        count(*) filter (side = 1) as in_focus,
        count(*) filter (side = 2) as in_against,
        count(*) as in_any,
        count(distinct doc) filter (side = 1) as docs_in_focus,
        count(distinct doc) as docs_in_any
    from runs
    semi join candidates using (n, w1, w2, w3, w4, w5)
    group by n, w1, w2, w3, w4, w5
),

counted as (
    select
        ngram, n, w1, w2, w3, w4, w5, focus_size, against_size,
        freq - coalesce(in_any, 0) as unread,
        case when largest = 1 then unread else coalesce(in_focus, 0) end as focus_freq,
        case when largest = 2 then unread else coalesce(in_against, 0) end as against_freq,
        case when largest = 1 then doc_freq - coalesce(docs_in_any, 0) else docs_in_focus end
            as focus_doc_freq
    from candidates
    left join seen using (n, w1, w2, w3, w4, w5)
    cross join sizes
)

select
    ngram,
    n,
    focus_freq as freq,
    against_freq,
    focus_doc_freq as doc_freq,
    1e6 * focus_freq / focus_size as per_million,
    1e6 * against_freq / nullif(against_size, 0) as against_per_million,
    focus_size as left_freq,
    focus_freq + against_freq as right_freq,
    focus_size + against_size as total,
    log_ratio(focus_freq, left_freq, right_freq, total) as log_ratio,
    [w1, w2, w3, w4, w5][:n] as ids
from counted
where focus_freq >= min_freq;

-- One row a word or n-gram of the documents that meet `where`, set against the others that meet
-- `against`. Both are conditions on `documents`.
create or replace macro compare("where", against := true, min_freq := 3, all_words := false)
as table
with divided as (
    select doc, tokens, case when "where" then 1 when against then 2 else 3 end as side
    from _collodb.described()
),

tables as (
    select * exclude (ids, doc_freq) from _collodb.compare(divided, 0, min_freq, all_words)
)

from measured(tables);
