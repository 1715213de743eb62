-- The commonest forms or tags of each pattern's hits. All that tie are given, in order.
with tallied as (
    select
        pattern, case when $attribute = 'tags' then tags else coalesce(forms, words) end as ids,
        count(*) as freq
    from _collodb.contexts('temp.hits', 0, 0)
    where ids is not null
    group by pattern, ids
    qualify freq = max(freq) over (partition by pattern)
),

worded as (
    select pattern, string_agg(word, ' ' order by nth) as text
    from (select pattern, ids, unnest(ids) as id, generate_subscripts(ids, 1) as nth from tallied)
    join _collodb.words using (id)
    group by pattern, ids
)

select pattern, list(text order by text) as texts from worded group by pattern;
