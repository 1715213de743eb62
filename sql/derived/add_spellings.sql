merge into _collodb.spellings
using changes on spellings.word = changes.w1 and spellings.form = changes.w2
when matched and spellings.freq + changes.freq = 0 then delete
when matched then update set freq = spellings.freq + changes.freq
when not matched then insert values (changes.w1, changes.w2, changes.freq);

-- A stem shows as its commonest spelling. So does a lemma that is marked off a function word.
update _collodb.words
set label = commonest.form
from (
    select spellings.word as id, first(forms.word order by spellings.freq desc, forms.word) as form
    from _collodb.spellings
    join _collodb.words as forms on forms.id = spellings.form
    where spellings.word in (select w1 from changes)
    group by all
) as commonest
where words.id = commonest.id
    and words.label is distinct from commonest.form
    and ((select normalize = 'stem' from _collodb.settings) or ends_with(words.word, chr(8288)));
