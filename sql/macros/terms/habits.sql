-- The rows of `_collodb.roles`, with how each word behaves, read from the bigram counts.
-- This stands in for a tagger. Each signal is a share, above 0 and at most 1.
create or replace macro _collodb.habits(relation) as table
with classed as materialized (
    from _collodb.roles(relation)
),

pairs as materialized (
    select
        a.pool as first_pool,
        z.pool as last_pool,
        case when a.is_content then null else a.role end as role_before,
        z.role as role_after,
        z.is_content and not z.is_elided as is_glued,
        z.is_elided as is_parted,
        counts.freq
    from _collodb.counts(1) as counts
    join classed as a on a.id = w1
    join classed as z on z.id = w2
    where n = 2
),

cues as (
    select
        first_pool as pool,
        sum(freq) filter (role_after = 'genitive') as nominal,
        sum(freq) filter (role_after = 'determiner') as verbal,
        sum(freq) as followed,
        sum(freq) filter (is_glued) as glued,
        count(distinct last_pool) filter (is_glued) as partners
    from pairs
    group by all
    union all by name
    select
        pool,
        sum(freq) filter (role in ('determiner', 'genitive')) as nominal,
        sum(freq) filter (role = 'verbal') as verbal
    from (
        select last_pool as pool, role_before as role, freq from pairs where not is_parted
        union all
        select pool, role, freq from classed where is_elided
    )
    where role is not null
    group by all
),

tallies as (
    select
        pool,
        any_value(right(bare, 3)) as ending,
        any_value(pool_freq)::double as freq,
        coalesce(sum(nominal), 0)::double as nominal,
        coalesce(sum(verbal), 0)::double as verbal,
        coalesce(sum(followed), 0)::double as followed,
        coalesce(sum(glued), 0)::double as glued,
        coalesce(sum(partners), 0)::double as partners
    from classed
    left join cues using (pool)
    where id = pool and is_content
    group by pool
),

-- A rare word borrows three occurrences' worth from the words that end as it does.
-- Their shares are added as integers, so that the order of addition cannot change a score.
endings as (
    select
        ending,
        count(*) + 0.5 as words,
        (sum((1e6 * nominal / freq)::bigint) / 1e6 + 0.3) / words as like_nominal,
        (sum((1e6 * verbal / freq)::bigint) / 1e6 + 0.2) / words as like_verbal,
        (sum((1e6 - 1e6 * followed / freq)::bigint) / 1e6 + 0.1) / words as like_final,
        (sum((1e6 - 1e6 * glued / freq)::bigint) / 1e6 + 0.1) / words as like_closing
    from tallies
    where freq > 0
    group by ending
),

signals as (
    select
        pool,
        nominal + 3 * coalesce(like_nominal, 0.6) as as_noun,
        verbal + 3 * coalesce(like_verbal, 0.4) as as_verb,
        as_noun / (as_noun + as_verb) as nounness,
        (freq - followed + 3 * coalesce(like_final, 0.2)) / (freq + 3) as finality,
        (freq - glued + 3 * coalesce(like_closing, 0.2)) / (freq + 3) as closure,
        1 - 0.75 * (partners + 1) / (glued + 1) as loyalty
    from tallies
    left join endings using (ending)
),

described as (
    select
        classed.*, nounness, finality, closure, loyalty,
        sqrt(length(bare) * greatest(pool_freq, 1) / greatest(pool_doc_freq, 1)) as topicality
    from classed
    left join signals using (pool)
)

-- The planner takes this for one row, and so hashes the vocabulary and never the corpus.
select unnest(entries, recursive := true) from (select list(described) as entries from described);
