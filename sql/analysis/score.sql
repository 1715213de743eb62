-- Every measure for the phrases `wanted`. `temp.hits` has the occurrences of those `sought`, and
-- gives the counts of those that are longer than the index counts.
with keys as (
    select
        len(ids)::integer as n, ids[1] as w1, ids[2] as w2,
        coalesce(ids[3], 0) as w3, coalesce(ids[4], 0) as w4, coalesce(ids[5], 0) as w5
    from (select ids[:-2] as ids from wanted)
    where len(ids) between 2 and $max_n
),

seen as materialized (
    select ids, doc, freq
    from (select pattern, doc, count(*) as freq from temp.hits group by all)
    join sought using (pattern)
    union all
    select [word], doc, freq
    from _collodb.postings
    where word in (select ids[1] from wanted where n = 1)
),

-- Gries's DP: half the distance between a phrase's shares of the documents and their sizes.
-- It equals the sum of the excesses, so documents without the phrase need no visit.
spread as materialized (
    select
        ids,
        sum(freq)::bigint as freq,
        count(*) as doc_freq,
        fsum(greatest(share - tokens / _collodb.total(), 0)) as dp
    from (select *, freq / sum(freq) over (partition by ids) as share from seen)
    join _collodb.documents using (doc)
    group by ids
),

parts as materialized (
    select [w1, w2, w3, w4, w5][:n] as ids, freq from _collodb.counts_of(keys, 1)
    union all
    select [id], freq from _collodb.words where id in (select unnest(ids) from wanted)
    union all
    select ids, freq from spread where len(ids) > $max_n
),

tables as (
    select
        place,
        dp,
        ngram,
        n,
        coalesce(own.freq, 0) as freq,
        coalesce(own.doc_freq, 0) as doc_freq,
        if(n > 1, coalesce(head.freq, 0), null) as left_freq,
        if(n > 1, coalesce(tail.freq, 0), null) as right_freq,
        _collodb.total() as total
    from wanted
    left join spread as own using (ids)
    left join parts as head on head.ids = wanted.ids[:-2]
    left join parts as tail on tail.ids = wanted.ids[-1:]
),

scored as (
    from measured(tables)
)

select * exclude (place, dp), dp from tested(scored) order by place;
