-- The `sentences` of the documents from `$low` to `$high` that came as ready-made tokens.
insert into temp.gathered_tokens
with ready as (
    from _collodb.restored('_collodb.sentences') where doc between $low and $high and starts is not null
),

-- A sentence's last entry only marks its end.
placed as (
    select
        doc, sentence, place,
        decode(encode(text)[starts[place] + 1:ends[place]]) as form,
        coalesce(lemmas[place], 0) as lemma,
        coalesce(tags[place], 0) as tag,
        starts[place + 1] > ends[place] as space_after,
        coalesce(place + nullif(heads[place], 0), 0)::integer as head,
        coalesce(relations[place], 0) as relation
    from (select *, unnest(range(1, len(words))) as place from ready)
),

listed as (
    select
        doc, sentence,
        list({form: form, lemma: l.word, tag: t.word, space_after: space_after, head: head, relation: r.word}
            order by place) as tokens
    from placed
    join _collodb.words as l on l.id = lemma
    join _collodb.words as t on t.id = tag
    join _collodb.words as r on r.id = relation
    group by doc, sentence
)

select doc_id, list(listed.tokens order by sentence)
from listed join _collodb.documents using (doc)
group by doc_id;
