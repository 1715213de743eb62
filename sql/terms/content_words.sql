-- The words that can be index terms, pooled with their elided forms.
with known as (
    from _collodb.lexicon(1)
)

select bare as term from _collodb.roles(known)
where id = pool and is_content and pool_freq >= $min_freq;
