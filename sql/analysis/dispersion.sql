-- Gries's DP: half the distance between a phrase's shares of the documents and their sizes.
-- It equals the sum of the excesses, so documents without the phrase need no visit.
with holding as (
    select doc, words from _collodb.sentences where {holds}
),

hits as (
    select place, doc, count(*) as freq
    from _collodb.windows(holding, $n)
    join wanted using (w1, w2, w3, w4, w5)
    group by all
),

shares as (
    select
        place,
        freq / sum(freq) over (partition by place) as observed,
        tokens / (select sum(tokens) from _collodb.documents) as predicted
    from hits
    join _collodb.documents using (doc)
)

select place, fsum(greatest(observed - predicted, 0)) as dp from shares group by place;
