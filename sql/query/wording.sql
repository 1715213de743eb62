-- The commonest way in which each phrase of stems or lemmas was really written.
with holding as (
    select words, forms from _collodb.sentences where {holds}
),

spelt as (
    select place, forms[position:position + $n - 1] as ids, count(*) as freq
    from _collodb.windows(holding, $n)
    join wanted using (w1, w2, w3, w4, w5)
    group by place, ids
    qualify freq = max(freq) over (partition by place)
),

worded as (
    select place, string_agg(word, ' ' order by nth) as wording
    from (select place, ids, unnest(ids) as id, generate_subscripts(ids, 1) as nth from spelt)
    join _collodb.words using (id)
    group by place, ids
)

select place, min(wording) as wording from worded group by place;
