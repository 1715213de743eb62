-- The rows of a relation with a list `ids`, and those ids as the views spell them, in `spelling`.
create or replace macro _collodb.spelt(relation) as table
with to_spell as materialized (
    from query_table(relation)
),

spellings as (
    select
        ids, list_transform(list_sort(list((nth, coalesce(label, word)))), lambda item: item[2])
        as spelling
    from (
        select ids, unnest(ids) as id, generate_subscripts(ids, 1) as nth
        from (select distinct ids from to_spell)
    )
    join _collodb.words using (id)
    group by ids
)

select to_spell.*, spelling from to_spell left join spellings using (ids);
