-- The places of the new documents whose text stays in the index, or enters it before them.
with firsts as (
    select text_digest, min(place) as first_place
    from (
        select text_digest, place from entering
        union all
        select text_digest, -1
        from _collodb.documents
        semi join entering using (text_digest)
        anti join gone using (doc)
    )
    group by text_digest
    having count(*) > 1
)

select place
from entering
join firsts using (text_digest)
where first_place < place and is_new and not is_empty;
