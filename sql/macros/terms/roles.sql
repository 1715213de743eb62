-- One row a word of a relation shaped like the lexicon, with the part it can play in a term.
-- A word and its elided forms share a `pool`: the id of the commonest, shown as `bare`.
-- `role` is its own as a marker, or that of the function word elided before it.
create or replace macro _collodb.roles(relation) as table
with stripped as (
    select
        *,
        _collodb.bare(key, heads) as bare_key,
        _collodb.bare(word, heads) as own_bare,
        bare_key <> key as is_elided
    from query_table(relation), _collodb.elisions
),

pooled as (
    select
        *,
        first(id) over pools as pool,
        count(*) over pools > 1 as is_pooled,
        first(own_bare) over pools as bare,
        sum(freq) over pools::bigint as pool_freq,
        sum(doc_freq) over pools::bigint as pool_doc_freq
    from stripped
    window pools as (
        partition by bare_key order by freq desc, key
        rows between unbounded preceding and unbounded following
    )
)

select
    id, pooled.word, freq, pool, is_pooled, bare, pool_freq, pool_doc_freq, role,
    id > 0 and is_elided as is_elided,
    -- A lone letter of an alphabet is an initial or a variable; a lone ideograph is a word.
    id > 0 and not is_stop and not is_number and not regexp_full_match(bare, '\p{Ll}|\p{Lu}')
        as is_content
from pooled
left join _collodb.markers
    on markers.word = lower(
        case when is_elided then split_part(pooled.word, '''', 1) else pooled.word end
    )
    and (is_elided or is_stop or role = 'numeral');
