-- The rows of a relation of counts (n, w1, ..., w5, freq, doc_freq) that may be terms, with the
-- `quality` of their words, from 0 to 1. Each is judged in the language in which both ends are commonest.
create or replace macro _collodb.term_forms(grams, vocabulary) as table
with ended as (
    select *, case n when 1 then w1 when 2 then w2 when 3 then w3 when 4 then w4 else w5 end as last_id
    from query_table(grams)
    where w1 in (select id from query_table(vocabulary) where may_end)
        and last_id in (select id from query_table(vocabulary) where may_end)
        and (n < 3 or w2 in (select id from query_table(vocabulary) where may_continue))
),

judged as (
    select
        n, w1, w2, w3, w4, w5, last_id, ended.freq, doc_freq,
        arg_max(z.language, least(a.own_freq, z.own_freq) * 65536 + ascii(z.language) * 256 + ascii(z.language[2])) as language
    from ended
    left join query_table(vocabulary) as a on a.id = w1
    left join query_table(vocabulary) as z on z.id = last_id and z.language = a.language
    group by all
),

signals as (
    select *, word_counts - 2 * ln(total) as commonness
    from _collodb.candidates(judged, vocabulary),
        (select greatest(sum(tokens), 1)::bigint as total from _collodb.documents)
)

select * replace (if(is_allowed, 1, least(quality, 1)) as quality) from _collodb.term_model(signals);
