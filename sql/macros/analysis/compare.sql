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

read_docs as materialized (
    select doc, side from sides where side != (select largest from sizes)
),

word_sides as materialized (
    select
        word as w1,
        sum(if(side = 1, freq, 0))::bigint as in_focus,
        sum(if(side = 2, freq, 0))::bigint as in_against,
        sum(freq)::bigint as in_any,
        sum((side = 1)::integer)::bigint as docs_in_focus,
        count(*) as docs_in_any
    from _collodb.postings_runs
    join read_docs using (doc)
    group by word
),

-- A phrase is no commoner in the focus than any of its words.
focus_words as materialized (
    select id
    from _collodb.words
    left join word_sides on w1 = id
    cross join sizes
    where id = 0 or if(largest = 1, freq - coalesce(in_any, 0), in_focus) >= min_freq
),

-- A bare `in` is a join whose sides DuckDB may swap, and it would then hash the larger.
focus_counts as (
    from _collodb.counts(min_freq)
    where size != 1 and size in (0, n)
        and coalesce(w1 in (from focus_words) and w2 in (from focus_words), false)
        and coalesce(w3 in (from focus_words), false)
),

candidates as materialized (
    select ngram, n, w1, w2, w3, w4, w5, freq, doc_freq
    from _collodb.phrases_of(focus_counts, min_freq, all_words, false)
    union all
    select word, 1, id, 0, 0, 0, 0, freq, doc_freq
    from _collodb.lexicon(min_freq)
    where size <= 1 and id > 0 and (all_words or not (is_stop or is_number))
),

runs as (
    select
        doc, side, n, w1, w2,
        if(n > 2, words[nth + 2], 0) as w3,
        if(n > 3, words[nth + 3], 0) as w4,
        if(n > 4, words[nth + 4], 0) as w5
    from (
        select *, unnest((select list(distinct n) from candidates where n > 1)) as n
        from (
            select
                doc, side, words, unnest(words) as w1, unnest(words[2:]) as w2,
                generate_subscripts(words, 1) as nth
            from _collodb.sentences
            join read_docs using (doc)
            where size != 1
        )
        where coalesce(
            w1 * 4294967296 + w2 in (select w1 * 4294967296 + w2 from candidates where n > 1), false
        )
    )
),

seen as (
    select
        n, w1, w2, w3, w4, w5,
        sum((side = 1)::integer)::bigint as in_focus,
        sum((side = 2)::integer)::bigint as in_against,
        count(*) as in_any,
        count(distinct doc) filter (side = 1) as docs_in_focus,
        count(distinct doc) as docs_in_any
    from runs
    semi join candidates using (n, w1, w2, w3, w4, w5)
    group by n, w1, w2, w3, w4, w5
    union all
    select 1, w1, 0, 0, 0, 0, * exclude (w1) from word_sides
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
