-- The id of the lemma that a word is, or else of the one that it is most often a form of.
create or replace macro _collodb.lemma(typed) as table
select lemma.id
from (
    select id, word, word = typed as is_exact
    from _collodb.words
    where word in (typed, lower(typed))
) as spelt
join (
    select
        unnest([lemma, if(form > 0, form, word)]) as id, if(lemma > 0, lemma, word) as lemma, freq
    from _collodb.analyses_runs
) as seen using (id)
join _collodb.words as lemma on lemma.id = seen.lemma
group by lemma.id, lemma.word, spelt.word, is_exact
having sum(seen.freq) > 0
order by is_exact desc, lemma.word = spelt.word desc, sum(seen.freq) desc, lemma.word
limit 1;
