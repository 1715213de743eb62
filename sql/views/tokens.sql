create or replace view tokens as
with sentence_places as (
    select
        *,
        list_filter(range(1, len(words)), lambda nth: words[nth] > 0) as places
    from _collodb.sentences join (select doc, doc_id from _collodb.documents) using (doc)
),

ids as (
    select
        doc_id, sentence, position,
        words[place] as word_id,
        coalesce(nullif(forms[place], 0), word_id) as form_id,
        coalesce(lemmas[place], 0) as lemma_id,
        coalesce(tags[place], 0) as tag_id,
        coalesce(relations[place], 0) as relation_id,
        case
            when heads[place] != 0 then list_position(places, place + heads[place])
            when heads[place] = 0 and relation_id > 0 then 0
        end as head
    from (
        select *, unnest(places) as place, generate_subscripts(places, 1) as position
        from sentence_places
    )
)

select
    doc_id,
    sentence + 1 as sentence,
    position,
    coalesce(w.label, w.word) as word,
    f.word as form,
    nullif(l.word, '') as lemma,
    nullif(t.word, '') as pos,
    head,
    nullif(r.word, '') as relation
from ids
join _collodb.words as w on w.id = word_id
join _collodb.words as f on f.id = form_id
join _collodb.words as l on l.id = lemma_id
join _collodb.words as t on t.id = tag_id
join _collodb.words as r on r.id = relation_id;

comment on view tokens is 'One row a word of the text.';
comment on column tokens.sentence is 'The number of its sentence in the document, from 1.';
comment on column tokens.position is 'Its number among the words of the sentence, from 1.';
comment on column tokens.form is 'Its folded spelling, where `word` is a stem or lemma.';
comment on column tokens.lemma is 'Its lemma, if the text is annotated.';
comment on column tokens.pos is 'Its part of speech, if the text is annotated.';
comment on column tokens.head is 'The position of the word that it depends on; 0 for the root.';
comment on column tokens.relation is 'How it depends on its head, as the parser labelled it.';
