-- Every measure for the phrases `wanted`. `firsts` lets the scan skip all other first words.
with known as materialized (
    from _collodb.counts(1) where w1 in ({firsts}) and w2 in ({seconds})
    union all
    select 1, id, 0, 0, 0, 0, freq, doc_freq from _collodb.words where id in ({ends})
),

tables as (
    select
        place,
        ngram,
        wanted.n,
        coalesce(own.freq, 0) as freq,
        coalesce(own.doc_freq, 0) as doc_freq,
        if(wanted.n > 1, coalesce(head.freq, 0), null) as left_freq,
        if(wanted.n > 1, coalesce(tail.freq, 0), null) as right_freq,
        (select sum(freq)::bigint from _collodb.words) as total
    from wanted
    left join known as own on ids = [own.w1, own.w2, own.w3, own.w4, own.w5][:own.n]
    left join known as head on ids[:-2] = [head.w1, head.w2, head.w3, head.w4, head.w5][:head.n]
    left join (from known where n = 1) as tail on tail.w1 = ids[-1]
),

scored as (
    from measured(tables)
)

select * exclude (place) from tested(scored) order by place;
