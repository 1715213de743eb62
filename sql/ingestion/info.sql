select
    (select count(*) from _collodb.documents) as documents,
    _collodb.total() as tokens,
    (select count(*) from unigrams) as words,
    (select count(*) from _collodb.counts(1)) as ngrams,
    max_n,
    keep_case,
    normalize,
    (select language from _collodb.language) as language,
    (
        select list({'language': language, 'documents': documents, 'tokens': tokens} order by -tokens, language)
        from (
            select language, sum(documents)::bigint as documents, sum(tokens)::bigint as tokens
            from _collodb.languages
            group by language
        )
    ) as languages,
    keep_markup,
    distinct_sentences,
    annotate,
    root,
    text_fields,
    id_field,
    (
        select coalesce(list(distinct field order by field), [])
        from _collodb.field_kinds
    ) as fields,
    $bytes as bytes,
    $format as format,
    (select coalesce(list(commits order by commit), []) from commits) as commits
from _collodb.settings;
