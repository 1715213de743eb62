-- The sentences whose ids, each between spaces, match `$pattern`. `holds` passes over most others.
with holding as materialized (
    select doc, sentence, words from _collodb.sentences where {holds}
)

select doc, sentence
from holding
where regexp_matches(' ' || array_to_string(words, ' ') || ' ', $pattern);
