-- One row a concept of one word. Its `promise` is how like a noun it is, times its keyness against the
-- `usual` occurrences in a million words. That is Kilgarriff's "simple maths", but harder on common words.
create or replace temp table term_concepts as
with worded as (
    select
        concept, language, term, sum(freq) as freq, max(doc_freq) as least_docs,
        sum(doc_freq) as most_docs, max(per_million) as per_million, max(total) as total,
        bool_or(is_allowed) as is_allowed,
        max(exp(last_nounness + head_as_noun) / (1 + 9 * odd)) as nounness
    from term_forms join usual using (language, term)
    group by concept, language, term
    qualify not _collodb.is_slip(sum(freq), max(sum(freq)) over (partition by concept))
)

select
    concept, 1 as n, 'c' as shape,
    arg_min(term, (-freq, term)) as term,
    list(term) as forms,
    sum(freq)::bigint as freq,
    max(least_docs) as least_docs,
    sum(most_docs) as most_docs,
    (1e6 * sum(freq) / max(total) + 10) / (max(per_million) + 10) ** 1.5
        * arg_min(nounness, (-freq, term)) as promise,
    null::bigint as left_freq, null::bigint as right_freq, max(total) as total,
    bool_or(is_allowed) as is_allowed
from worded
group by concept
having sum(freq) >= $min_freq or bool_or(is_allowed);
