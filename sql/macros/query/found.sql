-- The hits of one simple pattern.
create or replace macro _collodb.found(phrase) as table
with one_phrase as (
    from (values (0, phrase, true)) as typed (pattern, phrase, elides)
),

one_pattern as materialized (
    from _collodb.pattern(one_phrase)
)

from _collodb.hits(one_pattern, one_pattern, '_collodb.documents', false);
