-- An id for each row of `unnamed`. Equal rows of one file are told apart by a number.
with earlier as (
    select source, digest, count(*) as copies
    from (
        select source, digest from temp.seen semi join unnamed using (source, digest) where is_unnamed
        union all
        -- The part of a grown file that is not read again is known by its documents.
        select tails.source, digest
        from (select distinct source, digest, after from unnamed where after is not null) as tails
        join _collodb.documents using (digest)
        where commit <= after and starts_with(doc_id, $id_prefix || tails.source || '#')
    )
    group by all
),

numbered as (
    select
        *,
        coalesce(copies, 0) + row_number() over (partition by source, digest order by place) as nth
    from unnamed
    left join earlier using (source, digest)
)

select if(
    origin = 'stream',
    uuid()::varchar,
    concat(source, '#', printf('%016x', digest), '-' || nullif(nth, 1))
) as id
from numbered
order by place;
