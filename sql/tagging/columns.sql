-- A vectorizer's words, and its phrases of any words. An elision at the start is left off.
with known as materialized (
    select a.id, a.is_stop, a.is_number, a.word, coalesce(z.label, z.word) as bare, a.freq
    from _collodb.lexicon(1) as a
    join _collodb.words as z on z.id = a.bare_id
    where a.id > 0
)

select bare as name, 1 as n, sum(freq)::bigint as freq
from known
where not is_stop and ($all_words or not is_number)
group by bare
union all
select array_to_string([a.bare] || phrases.words[2:], ' '), n, phrases.freq
from _collodb.phrases($min_freq, true) as phrases
join known as a on a.id = w1
join known as z on z.id = [w1, w2, w3, w4, w5][n]
where $all_words and not a.is_stop and not z.is_stop and (
    npmi(phrases.freq, left_freq, right_freq, total) >= $threshold
    or (n = 2 and lower(a.word) in $negations)
);
