-- One row a pair of words up to `reach` apart in a sentence. Margins and N count pairs too, since
-- a token is in several. `word_ids`, unless null, keeps the pairs that hold one of those words.
create or replace macro _collodb.pairs(reach, min_freq, all_words, word_ids) as table
with known as materialized (
    select id, word
    from _collodb.lexicon(greatest(min_freq // reach, 1))
    where id > 0 and (all_words or not (is_stop or is_number) or list_contains(word_ids, id))
),

margins as materialized (
    select
        id,
        sum(least(reach, len(bare) - nth))::bigint as leading_freq,
        sum(least(reach, nth - 1))::bigint as trailing_freq
    from _collodb.placed_words(null::integer[])
    group by id
),

-- A bare `in` is a join whose sides DuckDB may swap, and it would then hash the whole corpus.
firsts as (
    from _collodb.placed_words(word_ids)
    where coalesce(id in (select id from known), false)
),

seen as (
    select
        w1,
        w2,
        count(*) as freq,
        count(distinct doc) as doc_freq,
        sum(distance) as summed,
        sum(distance * distance) as squared
    from (
        select doc, id as w1, bare[nth + distance] as w2, distance
        -- DuckDB takes an `unnest` for one row, so it never stores the other side of this product.
        from firsts, (select unnest(range(1, reach + 1)) as distance)
    )
    where w2 is not null
        and coalesce(w2 in (select id from known), false)
        and (word_ids is null or list_contains(word_ids, w1) or list_contains(word_ids, w2))
    group by w1, w2
    having count(*) >= min_freq
)

select
    a.word || ' ' || z.word as ngram,
    freq,
    doc_freq,
    summed / freq as mean_offset,
    _collodb.deviation(freq, summed, squared) as sd_offset,
    a.leading_freq as left_freq,
    z.trailing_freq as right_freq,
    total,
    spread(t_score(freq, left_freq, right_freq, total), mean_offset, sd_offset, reach) as spread
from seen
join (from known join margins using (id)) as a on a.id = w1
join (from known join margins using (id)) as z on z.id = w2
cross join (select sum(leading_freq)::bigint as total from margins);

-- One row a pair of words up to `window` apart, with its distances and every association measure.
create or replace macro pairs("window", min_freq := 3, all_words := false) as table
with tables as (
    select * exclude (doc_freq)
    from _collodb.pairs("window", min_freq, all_words, null::integer[])
)

from measured(tables);
