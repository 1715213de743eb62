-- The commonest words that are one slip of the finger away.
select coalesce(label, word) as word
from _collodb.words
where freq > 0
    and length($word) > 3
    and case when abs(length(coalesce(label, word)) - length($word)) <= 1 then
        damerau_levenshtein(lower(coalesce(label, word)), lower($word)) <= 1
    end
    and coalesce(label, word) != $word
order by freq desc, word
limit 2;
