-- Store one slice's changes as a run of current counts, the frequent apart from the rare.
insert into _collodb.recent
with before as (
    select w1, w2, w3, w4, w5, sum(freq)::integer as freq, sum(doc_freq)::integer as doc_freq
    from _collodb.parts()
    semi join changes using (w1, w2, w3, w4, w5)
    where n = $n and _collodb.in_slice(w1, w2, $low, $high)
    group by all
)

select
    $run, $n, w1, w2, w3, w4, w5,
    coalesce(before.freq, 0) + changes.freq as new_freq,
    coalesce(before.doc_freq, 0) + changes.doc_freq,
    coalesce(before.freq, 0) as old_freq,
    coalesce(before.doc_freq, 0)
from changes
left join before using (w1, w2, w3, w4, w5)
order by greatest(new_freq, old_freq) >= 16, greatest(new_freq, old_freq) >= 3, w1, w2;
