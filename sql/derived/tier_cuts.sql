-- For each n, the pairs of first words, as one number, that cut the runs from `$run` on into
-- slices of `$size` rows.
with sampled as (
    select n, w1, w2 from _collodb.base where $run = 0 and rowid % 1024 = 0
    union all
    select n, w1, w2 from _collodb.recent where run >= $run and rowid % 1024 = 0
    union all
    select n, w1, w2 from _collodb.pending where rowid % 1024 = 0
),

placed as (
    select n, (w1::bigint << 32) + w2 as head, row_number() over (partition by n order by head) as place
    from sampled
)

select
    n,
    coalesce(
        list(distinct head order by head) filter (place % greatest($size // 1024, 1) = 0), []
    ) as cuts
from (select range as n from _collodb.settings, range(2, max_n + 1))
left join placed using (n)
group by n
order by n;
