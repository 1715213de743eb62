-- One hit a link of a relation, on its first word. `partner` is the place of the second.
create or replace temp table hits as
with signed_links as (
    from _collodb.links($within)
    where kind = $kind
        and ($lemma is null or word = $lemma)
        and ($collocate is null or collocate = $collocate)
)

select 0 as pattern, doc, sentence, place, 1 as size, collocate_place as partner
from _collodb.named_links(signed_links)
where relation = $relation;
