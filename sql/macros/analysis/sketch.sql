-- One row a relation and a collocate of the lemma whose id is in the relation `headword`.
-- `left_freq` is all its links in that relation, and `right_freq` all the collocate's in any.
create or replace macro _collodb.sketch(headword, tag_ids, docs, min_freq, all_words) as table
with own_signed as (
    from _collodb.links(docs)
    where word in (from query_table(headword)) and (tag_ids is null or list_contains(tag_ids, tag))
),

own as materialized (
    from _collodb.named_links(own_signed)
),

pairs as materialized (
    select
        row_number() over () as pair, relation, collocate,
        sum(times)::bigint as freq,
        first(tag_name order by times desc, tag_name) as tag_name,
        sum(sum(times)) over (partition by relation)::bigint as left_freq
    from (select relation, collocate, tag_name, is_minor, count(*) as times from own group by all)
    group by relation, collocate
    qualify freq >= min_freq and (all_words or not first(is_minor order by times desc, tag_name))
),

listed as (
    select own.*, pair from own join pairs using (relation, collocate)
),

margins as (
    select collocate, sum(freq)::bigint as right_freq
    from _collodb.links(docs)
    where collocate in (select collocate from pairs)
    group by collocate
)

select
    relation,
    coalesce(label, word) as collocate,
    pairs.freq,
    log_dice(pairs.freq, left_freq, right_freq, null) as log_dice,
    wording,
    nullif(tag_name, '') as pos,
    left_freq,
    right_freq
from pairs
join margins using (collocate)
join _collodb.link_wordings(listed) using (pair)
join _collodb.words on id = pairs.collocate;

-- A word sketch: one row a grammatical relation and a collocate of a lemma.
create or replace macro sketch(node, pos := null, min_freq := 1, all_words := false) as table
with headword_id as (
    from _collodb.lemma(node)
)

from _collodb.sketch(
    headword_id,
    case when pos is not null then (
        select coalesce(list(id), []) from _collodb.words as tags
        where list_contains(string_split(upper(pos), '|'), tags.word)
    ) end,
    '_collodb.documents', min_freq, all_words
);
