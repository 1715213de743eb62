-- One row a concept that is most often two or more words, and occurs `min_freq` times or more and above
-- chance, for rows of `_collodb.term_forms`. `grams` has the counts of their first n-1 words.
-- `promise` is at most twice the `freq` × `quality` of some form, so the best concepts have a frequent form.
create or replace macro _collodb.concepts(forms, grams, min_freq) as table
with tabled as materialized (
    select
        concept, term, own.n, shape, own.freq, own.doc_freq, quality, total, is_allowed,
        last_id, last_freq,
        hash(first_id, prefix.w2, prefix.w3, prefix.w4, own.n) as prefix_key,
        coalesce(prefix.freq, pool_freq) as prefix_freq
    from query_table(forms) as own
    left join (from query_table(grams) where n > 1 and n < (select max_n from _collodb.settings)) as prefix
        on prefix.w1 = own.w1 and prefix.w2 = own.w2 and prefix.n = own.n - 1
        and prefix.w3 = if(own.n > 3, own.w3, 0) and prefix.w4 = if(own.n > 4, own.w4, 0)
),

-- Nearly all concepts have one row, and are spared the costly aggregates below.
shared as materialized (
    select concept from tabled group by concept having count(*) > 1
),

spelt as (
    select concept, term, sum(freq)::bigint as term_freq
    from tabled semi join shared using (concept)
    group by concept, term
    qualify not _collodb.is_slip(term_freq, max(term_freq) over (partition by concept))
),

merged as (
    select
        concept, term, n, shape, [term] as forms, freq, doc_freq as least_docs, doc_freq as most_docs,
        freq * quality as promise, prefix_freq as left_freq, last_freq as right_freq, total, is_allowed
    from tabled anti join shared using (concept)
    where n > 1 and (freq >= min_freq or is_allowed)
    union all
    select
        concept,
        unnest(arg_min({term: term, n: n, shape: shape}, (-term_freq, term))),
        list(term),
        sum(freq)::bigint,
        max(doc_freq),
        sum(doc_freq)::bigint,
        least(sum(freq), 2 * max(if(n > 1, freq, 0))) * arg_max(quality, (n > 1, freq, quality)),
        -- A count with its key in the high bits, so that a distinct sum takes each key once.
        (sum(distinct prefix_key::hugeint << 40 | prefix_freq) & (1::bigint << 40) - 1)::bigint,
        (sum(distinct last_id::hugeint << 40 | last_freq) & (1::bigint << 40) - 1)::bigint,
        any_value(total),
        bool_or(is_allowed)
    from tabled join spelt using (concept, term)
    group by concept
)

from merged
where n > 1 and (is_allowed or (freq >= min_freq and freq > expected(freq, left_freq, right_freq, total)));
