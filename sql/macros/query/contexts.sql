-- The rows of a relation of hits, with the words around each. Punctuation is left out: `position`
-- counts words, and `n` is the words in the hit. The lists `words`, `forms` and `tags` hold `lead`
-- words before the hit, the hit, and the words after it.
create or replace macro _collodb.contexts(relation, left_reach, right_reach) as table
with hit_rows as materialized (
    from query_table(relation)
),

hit_sentences as (
    select
        doc, sentence, longest,
        words as entries,
        list_filter(range(1, len(words) + 1), lambda place: words[place] > 0) as places,
        list_select(words, places) as all_words,
        list_select(forms, places) as all_forms,
        list_select(tags, places) as all_tags
    from _collodb.sentences, (select max(size) as longest from hit_rows)
    where (doc, sentence) in (select doc, sentence from hit_rows)
),

-- A join may copy a sentence for each of its tokens, so only short slices enter one.
hit_slices as (
    select
        doc, sentence, place, position,
        least(left_reach, position - 1) as lead,
        position - lead as low,
        position + longest - 1 + right_reach as high,
        _collodb.stretch(entries, place, place + longest - 1) as run,
        _collodb.stretch(all_words, low, high) as near_words,
        _collodb.stretch(all_forms, low, high) as near_forms,
        _collodb.stretch(all_tags, low, high) as near_tags
    from (select *, unnest(places) as place, generate_subscripts(places, 1) as position from hit_sentences)
    where coalesce(hash(doc, sentence, place) in (select hash(doc, sentence, place) from hit_rows), false)
)

select
    hit_rows.*,
    position,
    lead,
    len(list_filter(run[:size], lambda id: id > 0)) as n,
    near_words[:lead + n + right_reach] as words,
    near_forms[:lead + n + right_reach] as forms,
    near_tags[:lead + n + right_reach] as tags
from hit_slices
join hit_rows using (doc, sentence, place);
