-- A word that is a stop word in only some of the corpus's languages, as French "car" is, is judged
-- in each period by the languages of its documents there.
update temp.margins
set is_stop_here = 2 * stop_freq >= all_freq
from (
    select
        period as own_period,
        mixed.id as own_id,
        sum(if(languages.language in listed_in, postings.freq, 0)) as stop_freq,
        sum(postings.freq) as all_freq
    from _collodb.postings_runs as postings
    join (
        from _collodb.words
        semi join (from _collodb.lexicon(1) where stop_freq between 1 and freq - 1) using (id)
    ) as mixed on mixed.id = postings.word
    join temp.periods using (doc)
    join _collodb.documents using (doc)
    join _collodb.languages on detected is not distinct from documents.language
    group by all
)
where id = own_id and period is not distinct from own_period;
