-- The words that can be index terms, pooled with their elided forms.
with spoken as (
    from _collodb.spoken_words('_collodb.words')
)

select distinct bare_shown as term from _collodb.term_words(spoken)
where may_end and not is_letter and pool_freq >= $min_freq;
