-- For each phrase of `listed`, its spellings with an elided word in front that the corpus has.
with leaning as (
    select coalesce(a.label, a.word) as form, coalesce(z.label, z.word) as head
    from _collodb.words as a
    join _collodb.words as z on z.id = a.bare
    where a.bare != a.id and a.freq > 0
),

tried as materialized (
    select listed.phrase as plain, form || listed.phrase[length(head) + 1:] as phrase
    from listed
    join leaning on head = split_part(listed.phrase, ' ', 1)
),

keys as materialized (
    from _collodb.keys_of(tried)
)

select plain, list(phrase order by phrase)
from tried
join keys using (phrase)
semi join (from _collodb.counts_of('keys', 1)) using (n, w1, w2, w3, w4, w5)
group by plain;
