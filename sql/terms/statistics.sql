-- One row a language that was detected, with the one in force, and the size of the whole corpus.
select
    detected, language,
    sum(documents) over ()::bigint as all_documents,
    sum(tokens) over ()::bigint as all_tokens,
    _collodb.count_floor(all_tokens) as count_floor,
    _collodb.term_floor(all_tokens) as term_floor
from _collodb.languages;
