-- One hit a link of a relation, on its first word. `partner` is the position of the second.
create or replace temp table hits as
with signed_links as (
    from _collodb.links($within)
    where kind = $kind
        and ($lemma is null or word = $lemma)
        and ($collocate is null or collocate = $collocate)
)

select 0 as pattern, doc, sentence, position, 1 as n, collocate_position as partner
from _collodb.named_links(signed_links)
where relation = $relation;
