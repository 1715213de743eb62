-- One row a concept that is most often two or more words, and occurs `min_freq` times or more and above
-- chance, for rows of `_collodb.term_forms`. `grams` has the counts of their first n-1 words.
-- `promise` is at most twice the `freq` × `quality` of some form, so the best concepts have a frequent form.
create or replace macro _collodb.concepts(forms, grams, min_freq) as table
with wanted as (
    select concept, term, sum(freq)::bigint as term_freq
    from query_table(forms)
    where concept in (
        select concept from query_table(forms)
        group by concept
        having max(n) > 1 and (sum(freq) >= min_freq or bool_or(is_allowed))
    )
    group by concept, term
),

tabled as (
    select
        own.*,
        term_freq,
        -- A count with its key in the high bits, so that a distinct sum takes each key once.
        hash(first_id, prefix.w2, prefix.w3, prefix.w4, own.n)::hugeint << 40
            | coalesce(prefix.freq, pool_freq) as keyed_left,
        last_id::hugeint << 40 | last_freq as keyed_right
    from query_table(forms) as own
    join wanted using (concept, term)
    left join (from query_table(grams) where n > 1) as prefix
        on prefix.w1 = own.w1 and prefix.w2 = own.w2 and prefix.n = own.n - 1
        and prefix.w3 = if(own.n > 3, own.w3, 0) and prefix.w4 = if(own.n > 4, own.w4, 0)
),

merged as (
    select
        concept,
        unnest(arg_min({term: term, n: n, shape: shape, language: language}, (-term_freq, term))),
        list(term) as forms,
        sum(freq)::bigint as freq,
        max(doc_freq) as least_docs,
        sum(doc_freq) as most_docs,
        least(sum(freq), 2 * max(if(n > 1, freq, 0)))
            * arg_max(quality, (n > 1, freq, quality)) as promise,
        (sum(distinct keyed_left) & (1::bigint << 40) - 1)::bigint as left_freq,
        (sum(distinct keyed_right) & (1::bigint << 40) - 1)::bigint as right_freq,
        any_value(total) as total,
        bool_or(is_allowed) as is_allowed
    from tabled
    group by concept
)

from merged where n > 1 and (is_allowed or freq > expected(freq, left_freq, right_freq, total));
