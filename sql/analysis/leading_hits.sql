-- Keep the hits whose first word to sort by can put them among the first `$limit`.
create or replace temp table hits as
with keyed as materialized (
    select
        hit.*,
        coalesce(case $side
            when 'left' then all_words[hit.position - 1]
            when 'right' then all_words[hit.position + hit.n]
            else all_words[hit.position]
        end, 0) as id
    from (select all_words, unnest(own) as hit from _collodb.hit_sentences('temp.hits'))
),

leading_words as (
    select id, lower(coalesce(label, word)) as key
    from _collodb.words
    join (select id, count(*) as times from keyed group by id) using (id)
    qualify sum(times) over (order by key) - sum(times) over (partition by key) < $limit
)

select * exclude (id) from keyed semi join leading_words using (id);
