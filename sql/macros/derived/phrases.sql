-- One row an n-gram that occurs `min_freq` times or more, with its words and its 2×2 table.
-- Unless `all_words`, those with a stop word or bare number at either end are left out.
create or replace macro _collodb.phrases(min_freq, all_words) as table
with known as materialized (
    select id, word, freq, is_stop, all_words or not (is_stop or is_number) as may_end
    from _collodb.lexicon(min_freq)
    where id > 0
),

grams as (
    select
        *,
        case n when 2 then w2 when 3 then w3 when 4 then w4 else w5 end as last_id,
        case when n > 2 then w2 else 0 end as p2,
        case when n > 3 then w3 else 0 end as p3,
        case when n > 4 then w4 else 0 end as p4
    from _collodb.counts(min_freq)
),

-- Joining on the length lets a filter on `n` empty the sides that it has no use for.
prefixes as (
    select lengths.n, w1, w2 as p2, w3 as p3, w4 as p4, freq
    from _collodb.counts(min_freq) as shorter
    join (values (3), (4), (5)) as lengths (n) on shorter.n = lengths.n - 1
    where lengths.n <= (select max_n from _collodb.settings)
        and (all_words or w1 not in (select id from known where not may_end))
)

-- The planner leaves left joins in place, so they see only the rows that the ends let through.
select
    concat_ws(' ', a.word, b.word, c.word, d.word, z.word) as ngram,
    string_split(ngram, ' ') as words,
    grams.n,
    grams.freq,
    grams.doc_freq,
    coalesce(prefixes.freq, a.freq) as left_freq,
    z.freq as right_freq,
    (select sum(freq)::bigint from _collodb.words) as total,
    case when b.is_stop or c.is_stop or d.is_stop then 'compositional' else 'open' end as kind,
    grams.w1, grams.w2, grams.w3, grams.w4, grams.w5,
    a.word as s1, b.word as s2, c.word as s3, d.word as s4, z.word as s5
from grams
join known as a on a.id = grams.w1 and a.may_end
join known as z on z.id = grams.last_id and z.may_end
left join (from known, (values (3), (4), (5)) as t (n)) as b on b.n = grams.n and b.id = grams.w2
left join (from known, (values (4), (5)) as t (n)) as c on c.n = grams.n and c.id = grams.w3
left join (from known, (values (5)) as t (n)) as d on d.n = grams.n and d.id = grams.w4
left join prefixes
    on prefixes.n = grams.n and prefixes.w1 = grams.w1
    and prefixes.p2 = grams.p2 and prefixes.p3 = grams.p3 and prefixes.p4 = grams.p4;
