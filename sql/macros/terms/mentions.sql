-- One row for each run of words that may be a keyphrase, in a relation of whole documents' sentences
-- (doc_id, language, sentence, words). It `is_free` if no likely noun or adjective touches it.
create or replace macro _collodb.mentions(relation, vocabulary) as table
with measured as (
    select
        doc_id, language, sentence, words,
        sum(len(words)) over (partition by doc_id order by sentence)::bigint - len(words) as origin,
        sum(len(words)) over (partition by doc_id)::bigint as size
    from query_table(relation)
),

open_words as (
    select
        language, id, bare, is_elided,
        bare_letters = 'c' and not is_letter
            and if(is_tagged = 1, as_nominal > ln(0.5), nounness > ln(0.4) and participle = 0) as is_glue
    from query_table(vocabulary)
    where may_end
),

-- The planner takes this for one row, and so hashes the vocabulary and never the text.
ends as materialized (
    select unnest(entries, recursive := true) from (select list(open_words) as entries from open_words)
)

select
    doc_id, spans.language, size, sentence, place, origin + place - 1 as position,
    n, w1, w2, w3, w4, w5, last_id, a.bare as first_bare, a.is_elided,
    not coalesce(y.is_glue and not a.is_elided, false)
        and not coalesce(x.is_glue and not x.is_elided, false) as is_free
from _collodb.spans(measured, ends) as spans
left join ends as y on y.id = before and y.language = spans.language
left join ends as x on x.id = after and x.language = spans.language
left join ends as a on a.id = w1 and a.language = spans.language
left join ends as z on z.id = last_id and z.language = spans.language
where coalesce(a.id + z.id, 0) > 0;
