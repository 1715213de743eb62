(
    select doc as _doc, tokens as _tokens, {columns}
    from (select *, sources[1] as source from _collodb.documents)
) as documents
