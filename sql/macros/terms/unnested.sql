-- The candidates of two or more words that are no fragments, with the counts of their first n-1
-- words. `freedom` is about the share of their occurrences outside longer phrases that recur.
create or replace macro _collodb.unnested(vocabulary, min_freq) as table
with grams as materialized (
    select
        counts.*,
        case when n > 2 then w2 else 0 end as p2,
        case when n > 3 then w3 else 0 end as p3,
        case when n > 4 then w4 else 0 end as p4,
        second.pool as s1,
        second.is_content and not second.is_elided as starts_glued,
        case n when 2 then w2 when 3 then w3 when 4 then w4 else w5 end
            in (select id from query_table(vocabulary) where is_content and not is_elided)
            as ends_glued
    from _collodb.pooled_counts(vocabulary, least(min_freq, 2)) as counts
    left join query_table(vocabulary) as second on second.id = w2
    where counts.freq >= least(min_freq, 2)
),

-- For each phrase: how often a content word comes right before or after it, and the commonest's.
extensions as (
    select
        w1, w2, w3, w4, 0 as w5,
        sum(freq) filter (is_left and freq > 1) as led,
        sum(freq) filter (not is_left and freq > 1) as trailed,
        max(freq) as commonest
    from (
        select s1 as w1, w3 as w2, w4 as w3, w5 as w4, freq, true as is_left
        from grams where starts_glued
        union all
        select w1, p2, p3, p4, freq, false from grams where ends_glued
    )
    group by all
),

edged as materialized (
    select
        grams.*,
        1 - coalesce(led, 0) / freq as free_left,
        1 - coalesce(trailed, 0) / freq as free_right,
        coalesce(commonest, 0) = freq as is_fragment
    from grams
    left join extensions using (w1, w2, w3, w4, w5)
),

wanted as (
    from edged where n > 1 and freq >= min_freq and not is_fragment
)

-- Nothing longer than `max_n` is counted, so such a phrase takes the edges of its two parts.
select
    whole.*,
    prefix.freq as left_freq,
    case
        when whole.n < (select max_n from _collodb.settings) then whole.free_left * whole.free_right
        else prefix.free_left * coalesce(suffix.free_right, 1)
    end as freedom
from _collodb.candidates(wanted, vocabulary) as whole
left join edged as prefix
    on prefix.w1 = whole.w1 and prefix.w2 = whole.p2 and prefix.w3 = whole.p3
    and prefix.w4 = whole.p4 and prefix.w5 = 0
left join edged as suffix
    on suffix.w1 = whole.s1 and suffix.w2 = whole.w3 and suffix.w3 = whole.w4
    and suffix.w4 = whole.w5 and suffix.w5 = 0;
