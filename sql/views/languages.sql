-- One row a language that was `detected`, with the `language` in force for its documents. Those
-- without one, or without one that is pinned, go with the main language. Null always has a row.
create or replace view _collodb.languages as
with found as (
    select detected, sum(documents)::bigint as documents, sum(tokens)::bigint as tokens
    from (
        select language as detected, 1 as documents, tokens from _collodb.documents
        union all
        select null, 0, 0
    )
    group by detected
),

judged as (
    select found.*, pinned, if(pinned is null or detected in pinned, detected, null) as own
    from found, (select string_split(language, ',') as pinned from _collodb.settings)
)

select
    detected,
    coalesce(
        own,
        arg_min(own, (-tokens, own != 'en', own)) over (),
        pinned[1],
        'en'
    ) as language,
    documents,
    tokens
from judged;
