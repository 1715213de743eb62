-- The 2×2 tables of the phrases `wanted`, given their `counts` in another index of `$size` words.
create or replace temp table compared as
select
    ngram, n, ids, freq, doc_freq, left_freq,
    coalesce(other_freq, 0) as against_freq,
    1e6 * freq / left_freq as per_million,
    1e6 * against_freq / nullif($size, 0) as against_per_million,
    freq + against_freq as right_freq,
    left_freq + $size as total,
    log_ratio(freq, left_freq, right_freq, total) as log_ratio
from wanted
left join (select place, freq as other_freq from counts) using (place)
cross join (select sum(tokens)::bigint as left_freq from _collodb.documents);
