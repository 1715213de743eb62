merge into _collodb.recent
using (
    with changes as materialized (
        select n, w1, w2, w3, w4, w5, sum(freq) as freq, sum(doc_freq) as doc_freq
        from _collodb.pending
        group by all
    ),

    -- A sieve; the join below is exact. Repeating the keys makes DuckDB size its hash table
    -- larger, and probing a sparse table is twice as fast.
    before as materialized (
        from _collodb.base
        semi join (
            select hash(w1, w2, w3) as head
            from changes, range(6) as copies (nth)
            where nth * (select count(*) from changes) < 150000
        ) on head = hash(w1, w2, w3)
    )

    select
        changes.*,
        coalesce(before.freq, 0) as base_freq,
        coalesce(before.doc_freq, 0) as base_doc_freq
    from changes
    left join before using (n, w1, w2, w3, w4, w5)
) as changes using (n, w1, w2, w3, w4, w5)
when matched then update set
    freq = recent.freq + changes.freq,
    doc_freq = recent.doc_freq + changes.doc_freq
when not matched then insert values (
    changes.n, changes.w1, changes.w2, changes.w3, changes.w4, changes.w5,
    changes.base_freq + changes.freq, changes.base_doc_freq + changes.doc_freq,
    changes.base_freq, changes.base_doc_freq
);

delete from _collodb.pending;
