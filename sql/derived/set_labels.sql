-- A stem shows as its commonest spelling. So does a lemma that is marked off a function word.
update _collodb.words
set label = commonest.form
from (
    select spelt.word as id, first(forms.word order by spelt.freq desc, forms.word) as form
    from (
        select word, form, sum(freq) as freq
        from _collodb.analyses_runs
        where form > 0 and word in (select word from _collodb.analyses_runs where run = $run)
        group by all
    ) as spelt
    join _collodb.words as forms on forms.id = spelt.form
    where spelt.freq > 0
    group by all
) as commonest
where words.id = commonest.id
    and words.label is distinct from commonest.form
    and ((select normalize = 'stem' from _collodb.settings) or ends_with(words.word, chr(8288)));
