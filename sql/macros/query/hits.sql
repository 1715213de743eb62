-- The matcher. One row a run that fits a pattern: `size` entries from `place` in a sentence's
-- `words`, or, not counting punctuation, `n` words from `position`. Both count from 1.
--   slots(pattern, size, slot, test, has_gaps): a slot that is left out takes any word, and
--     punctuation too if `has_gaps`.
--   tests(test, word, form, lemma, tag): the tokens that pass, as ids. Null takes any form,
--     lemma or tag, and no token may fit two rows of a test.
--   docs(doc): where to look.
create or replace macro _collodb.hits(slots, tests, docs) as table
with passing as materialized (
    select distinct test, word, form, lemma, tag from query_table(tests) where word is not null
),

planned as materialized (
    from _collodb.plan(slots, passing)
),

-- `key` packs the word and its neighbour into one number.
anchors as materialized (
    select distinct
        pattern, size, slot, has_gaps, needed, word, neighbour, word * 4294967296 + neighbour as key
    from planned join passing using (test)
    where is_anchor
),

-- DuckDB takes an `unnest` for one row, so it never hashes the large side of these joins. Only
-- behind a filter does it also hand the scan of sentences a Bloom filter, which skips most of them
-- unread.
candidate_docs as (
    select doc
    from (
        select unnest(list(doc)) as doc
        from query_table(docs)
        where doc in (
            select unnest(list(distinct doc)) from _collodb.postings_runs
            where word in (select unnest(list(word)) from anchors)
        )
    )
    where doc >= 0
),

holding as (
    select
        doc, sentence, words, forms, lemmas, tags, back, ahead, sides,
        -- As a filter, this test would run before the one on documents.
        case when few is null or len(list_filter(few, lambda id: list_contains(words, id))) > 0 then
            list_filter(range(1, len(words)), lambda nth: words[nth] > 0)
        end as places
    from _collodb.sentences, (
        select
            max(slot) - 1 as back,
            max(size - slot) as ahead,
            list(distinct sign(neighbour)) as sides,
            case when count(distinct word) <= 8 then list(distinct word) end as few
        from anchors
    )
    where doc in (from candidate_docs)
),

-- A join may copy a sentence for each of its tokens, so only short slices enter one. A bare `in`
-- would be such a join.
anchored as (
    select *, words[place] as word, unnest(sides) as side
    from (
        select *, unnest(places) as place, generate_subscripts(places, 1) as position from holding
    )
    where coalesce(words[place] in (select word from anchors), false)
),

sliced as (
    select
        doc, sentence, place, position, word,
        side * words[place + side] as neighbour,
        greatest(place - back, 1) as origin,
        _collodb.stretch(words, origin, place + ahead) as near_words,
        _collodb.stretch(forms, origin, place + ahead) as near_forms,
        _collodb.stretch(lemmas, origin, place + ahead) as near_lemmas,
        _collodb.stretch(tags, origin, place + ahead) as near_tags
    from anchored
    where words[place + side] > 0
        and coalesce(
            word * 4294967296 + side * words[place + side] in (select key from anchors), false
        )
),

candidates as (
    select
        *,
        place - slot + 1 - origin as shift,
        if(needed < size or has_gaps,
            len(list_filter(near_words[shift + 1:shift + size], lambda id: id = 0)), 0) as gaps,
        if(has_gaps, len(list_filter(near_words[shift + 1:shift + slot], lambda id: id = 0)), 0)
            as gaps_before
    from sliced join anchors using (word, neighbour)
    where shift >= 0 and near_words[shift + 1] > 0 and near_words[shift + size] > 0
        and (has_gaps or gaps = 0)
),

tried as (
    select
        pattern, doc, sentence, test, planned.size, planned.needed,
        origin + shift as start,
        position - candidates.slot + 1 + gaps_before as position,
        planned.size - gaps as n,
        near_words[shift + planned.slot] as word,
        coalesce(near_forms[shift + planned.slot], 0) as own_form,
        coalesce(near_lemmas[shift + planned.slot], 0) as own_lemma,
        coalesce(near_tags[shift + planned.slot], 0) as own_tag
    from candidates join planned using (pattern)
)

select
    pattern, doc, sentence, start::integer as place, size::integer as size,
    position::integer as position, n::integer as n
from tried join passing using (test, word)
where coalesce(form = own_form, true) and coalesce(lemma = own_lemma, true)
    and coalesce(tag = own_tag, true)
group by pattern, doc, sentence, start, size, position, n, needed
having count(*) = needed;
