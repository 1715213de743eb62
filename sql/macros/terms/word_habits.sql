-- One row a `bare` word of a relation, with what the corpus says of it and its elided forms.
create or replace macro _collodb.word_habits(relation) as table
with kin as materialized (
    select id, bare, label, freq, doc_freq
    from _collodb.words
    where bare in (select bare from query_table(relation))
),

tallies as (
    select
        bare, freq, doc_freq, 0 as nominal, 0 as verbal, 0 as final, 0 as familiar,
        null as tag, 0 as tagged,
        if(id = bare, label, label[strpos(label, '''') + 1:]) as label
    from kin
    union all
    select bare, 0, 0, nominal, verbal, final, familiar, null, 0, null
    from _collodb.habits_runs join kin on id = word
    union all
    select kin.bare, 0, 0, 0, 0, 0, 0, tags.word, runs.freq, null
    from _collodb.analyses_runs as runs
    join kin on kin.id = runs.word
    join _collodb.words as tags on tags.id = tag and tag > 0
)

select
    bare,
    sum(freq)::bigint as pool_freq,
    sum(doc_freq)::bigint as pool_doc_freq,
    -- The commonest. An `arg_max` would be slow even where there are no labels.
    max(lpad(freq::varchar, 19, '0') || label)[20:] as pool_label,
    sum(nominal)::double as nominal,
    sum(verbal)::double as verbal,
    sum(final)::double as final,
    sum(familiar) / 100 / nullif(sum(freq), 0) as familiar,
    sum(tagged)::double as tagged,
    -- Universal tags, and the Penn Treebank's and TreeTagger's.
    sum(if(regexp_matches(tag, '^(NOUN|PROPN|X$|N[NPEC]|NOM|NAM)'), tagged, 0))::double as nouns,
    sum(if(regexp_matches(tag, '^(ADJ|JJ)'), tagged, 0))::double as adjectives
from tallies
group by bare;
