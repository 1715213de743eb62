-- The words and phrases to look up in another index, with the `keys` that both count them under.
with listed as (
    select ngram, n, [w1, w2, w3, w4, w5][:n] as ids, freq, doc_freq
    from _collodb.phrases($min_freq, $all_words)
    where $n in (0, n) and n <= $max_n
    union all
    select word, 1, [id], freq, doc_freq
    from _collodb.lexicon($min_freq)
    where $n <= 1 and id > 0 and ($all_words or not (is_stop or is_number))
)

select row_number() over () as place, listed.*, [a.word, b.word, c.word, d.word, e.word][:n] as keys
from listed
join _collodb.words as a on a.id = ids[1]
join _collodb.words as b on b.id = coalesce(ids[2], 0)
join _collodb.words as c on c.id = coalesce(ids[3], 0)
join _collodb.words as d on d.id = coalesce(ids[4], 0)
join _collodb.words as e on e.id = coalesce(ids[5], 0);
