-- The links of one relation, and each pair of lemmas with its 2×2 table among them.
create or replace temp table linked as
with signed_links as (
    from _collodb.links('_collodb.documents') where kind = $kind
)

from _collodb.named_links(signed_links) where relation = $relation;

create or replace temp table linked_pairs as
with pairs as (
    select
        word as word_id,
        collocate as collocate_id,
        count(*) as freq,
        count(distinct doc) as doc_freq,
        2 * count(*) filter (position < collocate_position) >= freq as is_ahead,
        2 * count(*) filter (is_minor or is_of_minor) > freq as is_minor,
        sum(freq) over (partition by word)::bigint as left_freq,
        sum(freq) over (partition by collocate)::bigint as right_freq,
        sum(freq) over ()::bigint as total
    from temp.linked
    group by word, collocate
),

margins as (
    select collocate as collocate_id, sum(freq)::bigint as collocate_freq
    from _collodb.links('_collodb.documents')
    group by collocate
),

spelt as (
    select
        pairs.*, collocate_freq, coalesce(a.label, a.word) as word,
        coalesce(z.label, z.word) as collocate
    from pairs
    join margins using (collocate_id)
    join _collodb.words as a on a.id = word_id
    join _collodb.words as z on z.id = collocate_id
)

select
    *,
    concat(
        if(is_ahead, word, collocate),
        ' ',
        -- An elided preposition leans on its noun.
        if(abs($kind) = 11, replace(trim($relation, '. ') || ' ', ''' ', ''''), null),
        if(is_ahead, collocate, word)
    ) as ngram
from spelt;
