-- One row a term of two or more words that occurs `min_freq` times or more, and above chance.
create or replace macro _collodb.ranked_terms(min_freq) as table
with known as (
    from _collodb.lexicon(1)
),

vocabulary as materialized (
    from _collodb.habits(known)
),

kept as materialized (
    select *, (select sum(freq)::bigint from _collodb.words) as total
    from _collodb.unnested(vocabulary, min_freq)
    where freq > expected(freq, left_freq, right_freq, total)
),

-- The documents of a term with several elided forms overlap, so they are counted afresh.
forms as materialized (
    select n, id as form, w1, w2, w3, w4, w5
    from kept
    join vocabulary on pool = w1
    where forms > 1
),

needed as (
    select doc, words from _collodb.sentences where exists (from forms)
),

recounted as (
    select forms.w1, forms.w2, forms.w3, forms.w4, forms.w5, count(distinct doc) as doc_freq
    from (
        select
            doc, n, w1 as form, w2,
            case when n > 2 then w3 else 0 end as w3,
            case when n > 3 then w4 else 0 end as w4,
            case when n > 4 then w5 else 0 end as w5
        from (
            from _collodb.windows(needed, (select max_n from _collodb.settings))
            where w1 in (select form from forms)
        ), (select unnest(range(2, max_n + 1)) as n from _collodb.settings)
    )
    join forms using (n, form, w2, w3, w4, w5)
    group by all
)

select
    term,
    n::integer as n,
    freq,
    coalesce(recounted.doc_freq, kept.doc_freq) as doc_freq,
    -- The divisor is 2 for each content word past the second.
    freq * sqrt((0.05 + 0.95 * freedom) * finality) * nounness * loyalty * linkage
        / 2 ** (length(shape) - length(replace(shape, 'c', '')) - 2) as score,
    case when shape = repeat('c', n) then 'open' else 'compositional' end as kind,
    left_freq,
    right_freq,
    total,
    w1, w2, w3, w4, w5
from kept
left join recounted using (w1, w2, w3, w4, w5);
