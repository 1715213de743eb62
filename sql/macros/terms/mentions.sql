-- One row for each run of words that may be a keyphrase, in a relation of whole documents' sentences
-- (doc_id, language, sentence, words). `apart`, of 10,000, is the chance that no noun or adjective touches it.
create or replace macro _collodb.mentions(relation, vocabulary) as table
with measured as (
    select
        doc_id, language, sentence, words,
        sum(len(words)) over (partition by doc_id order by sentence)::bigint - len(words) as origin,
        sum(len(words)) over (partition by doc_id)::bigint as size
    from query_table(relation)
),

-- The planner takes this for one row, and so hashes the vocabulary and never the text.
ends as materialized (
    select unnest(list({language: language, id: id, bare: bare, glue: glue}), recursive := true)
    from query_table(vocabulary)
    where may_end
)

select
    doc_id, spans.language, size, sentence, place, origin + place - 1 as position,
    n, w1, w2, w3, w4, w5, last_id, a.bare as first_bare,
    (100 - if(a.id = a.bare, coalesce(y.glue, 0), 0)) * (100 - if(x.id = x.bare, x.glue, 0)) as apart
from _collodb.spans(measured, ends) as spans
left join ends as z on z.id = last_id and z.language = spans.language
left join ends as a on a.id = w1 and a.language = spans.language
left join ends as y on y.id = before and y.language = spans.language
left join ends as x on x.id = after and x.language = spans.language
-- A plainer test would make these inner joins, which the planner may turn round.
where least(coalesce(a.id, 0), coalesce(z.id, 0)) > 0
    and (n < 3 or w2 in (select id from query_table(vocabulary) where may_continue));
