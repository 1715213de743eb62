-- The identity rules. One row an incoming document, with its id and what becomes of it.
create or replace temp table plan as
with unnamed as (
    select ord, source, digest from incoming where id is null and origin = 'row'
),

-- Equal rows of one file are told apart by a number.
repeats as (
    select
        ord,
        coalesce(earlier, 0) + row_number() over (partition by source, digest order by ord) as nth
    from unnamed
    left join (
        select source, digest, count(*) as earlier
        from temp.seen
        semi join unnamed using (source, digest)
        where is_unnamed
        group by all
    ) using (source, digest)
),

named as materialized (
    select
        incoming.*,
        nth is not null as is_unnamed,
        $id_prefix || case
            when origin = 'file' then source
            when id is not null then id
            when origin = 'stream' then uuid()::varchar
            else concat(source, '#', printf('%016x', digest), '-' || nullif(nth, 1))
        end as doc_id
    from incoming
    left join repeats using (ord)
),

firsts as (
    select doc_id, min(ord) as first_ord, arg_min(digest, ord) as first_digest
    from (
        select ord, doc_id, digest from named
        union all
        select ord, doc_id, digest from temp.seen semi join named using (doc_id)
    )
    group by doc_id
),

judged as materialized (
    select
        named.*,
        first_ord,
        held.doc as old_doc,
        case
            when first_ord < ord then if(first_digest = named.digest, 'skip', 'clash')
            when held.doc is null then 'add'
            when held.digest = named.digest then 'skip'
            when $replace or (origin = 'file' and source in held.sources) then 'replace'
            else 'conflict'
        end as action
    from named
    join firsts using (doc_id)
    left join (from _collodb.documents semi join named using (doc_id)) as held using (doc_id)
),

-- Where each new text was first met; -1 is the index itself.
texts as (
    select text_digest, min(ord) as text_ord
    from (
        select text_digest, ord from judged where action in ('add', 'replace')
        union all
        select text_digest, ord from temp.seen semi join named using (text_digest) where $dry_run
        union all
        select text_digest, -1
        from _collodb.documents
        semi join named using (text_digest)
        anti join (from judged where action = 'replace') on doc = old_doc
    )
    group by text_digest
)

select
    judged.* replace (if(is_duplicate and $dedupe, 'duplicate', action) as action),
    _collodb.next_doc() + ord - (select min(ord) from named) as doc
from (
    select judged.*, action = 'add' and text_ord < ord and not is_empty as is_duplicate
    from judged
    left join texts using (text_digest)
) as judged;

insert into temp.seen
select ord, doc_id, source, line, digest, text_digest, is_unnamed from temp.plan;

create or replace temp table leaving as
select doc, tokens
from _collodb.documents
where doc in (select old_doc from temp.plan where action = 'replace');
