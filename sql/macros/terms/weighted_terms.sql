-- One row a term in a document, for a relation of `doc_id`, `tokens`, `sentence` and `words`.
-- `grams` holds the pooled counts of at least their n-grams. A weight needs no other term's, so
-- a condition on `doc_id` or `term` is applied before anything is counted.
create or replace macro _collodb.weighted_terms(relation, vocabulary, grams) as table
with known_terms as (
    select
        n, w1, w2, w3, w4, w5, term,
        ln((corpus_size + 1) / least(greatest(doc_freq, 1), corpus_size))
            * case when n = 1 then 1 when doc_freq > 1 then 3 else 2.5 end
            * case when 'g' in shape then 0.5 else 1 end * linkage
            * sqrt(nounness * closure) * topicality as prior
    from _collodb.candidates(grams, vocabulary),
        (select greatest(count(*), 1) as corpus_size from _collodb.documents)
),

found as (
    select
        doc_id, tokens, sentence, term, prior, w1, w2, w3, w4, w5,
        before in (select id from query_table(vocabulary) where is_content)
            or after in (select id from query_table(vocabulary) where is_content and not is_elided)
            as is_nested
    from _collodb.spans(relation, vocabulary)
    join known_terms using (n, w1, w2, w3, w4, w5)
)

select
    doc_id,
    term,
    count(*) as freq,
    -- The longer the document, the less a single mention says about it.
    (count(*) - max(tokens) / (max(tokens) + 1000))
        * max(prior)
        * sqrt((1 - 0.95 * count_if(is_nested) / count(*)) * (0.01 + 1 / (1 + min(sentence))))
        as weight,
    any_value(columns('^w[1-5]$'))
from found
group by doc_id, term;
