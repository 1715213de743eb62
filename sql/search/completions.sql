-- The `$most` commonest n-grams of `$size` words or more that occur `$floor` times, adding up the forms
-- of each of `heads`. Each goes on as typed up to word `$spelt`, and ends in no stop word of `$languages`.
-- The `key` of `later` packs a place and a word that may stand there.
set session dynamic_or_filter_threshold = 2000;

-- The rest of a sum is `slack` at most, so the main form's rarest n-grams are never read.
set variable slack = $others + (
    select greatest(max(risen), 0)
    from (
        select sum(freq) as risen
        from _collodb.parts()
        where run > 0 and w1 in (from (select unnest(list(id)) as id from heads where is_main) where id >= 0)
        group by w1, w2, w3, w4, w5
    )
)::bigint;

with grams as (
    from _collodb.parts()
    where (run > 0 or freq >= greatest($floor - getvariable('slack'), 0)::integer)
        and w1 in (from (select unnest(list(id)) as id from heads where is_main) where id >= 0)
    union all
    from _collodb.parts()
    where $others > 0
        and w1 in (from (select unnest(list(id)) as id from heads where not is_main) where id >= 0)
),

stops as (
    select id
    from _collodb.words
    where id in (from (select unnest(list(distinct word)) as id from _collodb.word_languages_runs) where id >= 0)
        and list_has_any(listed_in, $languages)
        and not (select is_whole from _collodb.own_stop_words)
    union all
    select id
    from _collodb.words
    where lower(coalesce(label, word)) in (select unnest(words) from _collodb.own_stop_words)
)

select head, [w2, w3, w4, w5][:n - 1] as rest, sum(freq)::bigint as freq
from grams
join heads on id = w1
where n >= $size and [w1, w2, w3, w4, w5][n] not in (from stops)
    and ($spelt < 2 or (2::bigint << 32 | w2) in (from later))
    and ($spelt < 3 or (3::bigint << 32 | w3) in (from later))
    and ($spelt < 4 or (4::bigint << 32 | w4) in (from later))
    and ($spelt < 5 or (5::bigint << 32 | w5) in (from later))
group by head, n, w2, w3, w4, w5
having sum(freq) >= $floor
qualify $most is null or rank() over (order by sum(freq) desc) <= $most;
