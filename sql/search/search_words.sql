-- The words that have a part beginning with one of `$prefixes`, accents and case aside.
select id, word
from _collodb.words
where freq > 0 and regexp_matches(
    strip_accents(lower(word)), '(^|[-''_])(' || strip_accents($prefixes) || ')'
);
