-- Signed rows that add up to the counts of one slice. A recent row gives its change to the base.
with everything as (
    select * exclude (base_freq, base_doc_freq)
        replace (freq - base_freq as freq, doc_freq - base_doc_freq as doc_freq)
    from _collodb.recent
    union all
    from _collodb.base
    union all
    from _collodb.pending
)

select * exclude (n) from everything where {slice};
