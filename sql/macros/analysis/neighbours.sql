-- One row a word within reach of a relation of hits, in its sentence. The words between two hits
-- are shared out to the nearer that reaches them, so that each counts once; a tie goes to the
-- earlier.
create or replace macro _collodb.neighbours(hits, left_reach, right_reach) as table
-- A join copies a sentence for each row that it meets, so its hits go through as one.
with hit_sentences as (
    select
        doc, firsts, lasts,
        list_filter(words, lambda id: id > 0) as all_words,
        list_filter(tags, lambda id, nth: words[nth] > 0) as all_tags
    from _collodb.sentences
    join (
        select
            doc, sentence, list_sort(list(position)) as firsts,
            list_sort(list(position + n - 1)) as lasts
        from query_table(hits)
        group by doc, sentence
    ) using (doc, sentence)
),

reaches as (
    select
        doc, all_words, all_tags,
        firsts[nth] as start,
        lasts[nth] as stop,
        start - lasts[nth - 1] - 1 as behind,
        firsts[nth + 1] - stop - 1 as ahead,
        coalesce(greatest(behind // 2, behind - right_reach), start - 1) as back,
        coalesce(greatest((ahead + 1) // 2, ahead - left_reach), len(all_words) - stop) as forward
    from (select *, generate_subscripts(firsts, 1) as nth from hit_sentences)
),

steps as (
    select
        doc, all_words, all_tags, start, stop,
        unnest(range(-greatest(least(back, left_reach), 0),
            greatest(least(forward, right_reach), 0))) as step
    from reaches
)

select
    doc,
    all_words[if(step < 0, start, stop + 1) + step] as id,
    all_tags[if(step < 0, start, stop + 1) + step] as tag,
    if(step < 0, step, step + 1) as distance
from steps;
