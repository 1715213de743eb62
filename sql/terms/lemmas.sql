-- The word that each of the `wanted` forms is most often counted as.
with readings as (
    select place, runs.word as id, sum(runs.freq) as seen
    from wanted
    join _collodb.words as forms using (word)
    join _collodb.analyses_runs as runs on runs.form = forms.id and runs.form > 0
    group by all
    having seen > 0
)

select place, arg_max(word, (seen, word)) as lemma
from readings join _collodb.words using (id)
group by place;
