select
    (select count(*) from _collodb.documents) as documents,
    (select sum(freq)::bigint from _collodb.words) as tokens,
    (select count(*) from unigrams) as words,
    (select count(*) from _collodb.counts(1)) as ngrams,
    max_n,
    keep_case,
    normalize,
    (select language from _collodb.language) as language,
    root,
    text_fields,
    id_field,
    (
        select coalesce(list(distinct field order by field), [])
        from (select unnest(json_keys(metadata)) as field from _collodb.documents)
    ) as fields,
    $bytes as bytes,
    $format as format,
    (select coalesce(list(commits order by commit), []) from commits) as commits
from _collodb.settings;
