-- One row a kind of token that CQL can tell apart, with its attributes as text. Word 0 is
-- punctuation.
create or replace temp view token_kinds as
with kinds as (
    select word, form, lemma, tag from _collodb.analyses where word > 0
    union all
    select id, 0, 0, 0 from _collodb.words where freq > 0 or id = 0
)

select
    kinds.*,
    spelt.word as spelling,
    bare.word as bare_spelling,
    coalesce(headword.label, headword.word) as headword,
    if(kinds.word = 0, 'PUNCT', tagged.word) as pos
from (
    select kinds.*, if(lemma = 0 and "normalize" = 'lemma', bare, lemma) as headword_id
    from kinds join _collodb.words on id = kinds.word, _collodb.settings
) as kinds
join _collodb.words as spelt on spelt.id = if(form > 0, form, kinds.word)
join _collodb.words as bare on bare.id = spelt.bare
join _collodb.words as tagged on tagged.id = tag
join _collodb.words as headword on headword.id = headword_id;
