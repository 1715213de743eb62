-- The rows of a relation of `counts(min_freq)`, with their words and their 2×2 tables. Past two
-- words `left_freq` is dear, and is right only if `has_margins`.
-- Unless `all_words`, those that are blocked are left out, and those with a bare number or mostly
-- a stop word at either end, if they are not allowed.
create or replace macro _collodb.phrases_of(relation, min_freq, all_words, has_margins) as table
with listed as materialized (
    from _collodb.decided
),

decided as materialized (
    select w1, w2, w3, w4, w5, is_allowed, [w1, w2, w3, w4, w5][n] as last_id
    from _collodb.keys_of(listed)
    join listed using (phrase)
    where not all_words
),

known as materialized (
    select
        id, word, freq, is_stop,
        if(is_number, freq, stop_freq) as stop_freq,
        all_words or (stop_freq < freq and not is_number)
            or id in (select unnest([w1, last_id]) from decided where is_allowed) as may_end
    from _collodb.lexicon(min_freq)
    where id > 0
),

grams as (
    select *, case n when 2 then w2 when 3 then w3 when 4 then w4 else w5 end as last_id
    from query_table(relation)
),

ended as (
    select grams.*, a.word as s1, z.word as s5, a.freq as first_freq, z.freq as right_freq
    from grams
    join known as a on a.id = w1 and a.may_end
    join known as z on z.id = last_id and z.may_end
    left join (from _collodb.open_phrases(known) where not all_words) using (w1, w2, w3, w4, w5)
    left join (select * exclude (last_id) from decided) using (w1, w2, w3, w4, w5)
    where all_words or coalesce(
        is_allowed,
        2 * least(greatest(a.stop_freq, z.stop_freq), grams.freq - coalesce(open_freq, 0)) < grams.freq
    )
)

-- The planner leaves left joins in place, so they see only the rows that the ends let through.
select
    concat_ws(' ', s1, b.word, c.word, d.word, s5) as ngram,
    string_split(ngram, ' ') as words,
    ended.n,
    ended.freq,
    ended.doc_freq,
    coalesce(prefixes.freq, first_freq) as left_freq,
    right_freq,
    _collodb.total() as total,
    case when b.is_stop or c.is_stop or d.is_stop then 'compositional' else 'open' end as kind,
    ended.w1, ended.w2, ended.w3, ended.w4, ended.w5,
    s1, b.word as s2, c.word as s3, d.word as s4, s5
from ended
left join (from known, (values (3), (4), (5)) as t (n)) as b on b.n = ended.n and b.id = ended.w2
left join (from known, (values (4), (5)) as t (n)) as c on c.n = ended.n and c.id = ended.w3
left join (from known, (values (5)) as t (n)) as d on d.n = ended.n and d.id = ended.w4
left join (
    from _collodb.prefixes(min_freq) where has_margins and w1 in (select id from known where may_end)
) as prefixes
    on prefixes.n = ended.n and prefixes.w1 = ended.w1 and prefixes.w2 = ended.w2
    and prefixes.w3 = if(ended.n > 3, ended.w3, 0) and prefixes.w4 = if(ended.n > 4, ended.w4, 0);

-- One row an n-gram that occurs `min_freq` times or more, as above.
create or replace macro _collodb.phrases(min_freq, all_words) as table
with all_counts as (
    from _collodb.counts(min_freq)
)

from _collodb.phrases_of(all_counts, min_freq, all_words, true);
