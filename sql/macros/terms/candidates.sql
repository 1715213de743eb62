-- The rows of `_collodb.pooled_counts` that have the shape of a term, with their text.
-- A term ends with a content word, and a function word inside it links two noun phrases.
-- `vocabulary` holds the rows of `_collodb.habits`. Outer joins keep the planner to this order.
create or replace macro _collodb.candidates(relation, vocabulary) as table
with lettered as not materialized (
    -- A letter for each part of a word: content, genitive, link, determiner or another.
    select
        id,
        word,
        case
            when id = 0 then ''
            when is_content and not is_elided then 'c'
            else coalesce(role[1], 'x') || case when is_content then 'c' else '' end
        end as letters
    from query_table(vocabulary)
),

ended as (
    select
        *,
        case n when 1 then w1 when 2 then w2 when 3 then w3 when 4 then w4 else w5 end as last_id
    from query_table(relation)
    where last_id in (select id from query_table(vocabulary) where is_content)
),

shaped as (
    select
        ended.*,
        concat_ws(' ', a.bare, b.word, c.word, d.word, e.word) as term,
        concat('c', b.letters, c.letters, d.letters, e.letters) as shape,
        case when 'l' in shape or 'd' in shape or a.role = 'numeral' then 0.1 else 1 end::double
            as linkage,
        a.nounness * z.nounness as nounness,
        sqrt(a.topicality * z.topicality) as topicality,
        a.loyalty,
        z.finality,
        z.closure,
        z.freq as right_freq
    from ended
    left join lettered as b on b.id = w2
    left join lettered as c on c.id = w3
    left join lettered as d on d.id = w4
    left join lettered as e on e.id = w5
    left join query_table(vocabulary) as a on a.id = w1
    left join query_table(vocabulary) as z on z.id = last_id
)

from shaped where regexp_full_match(shape, 'c(([gl]d?)?c)*');
