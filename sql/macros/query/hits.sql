-- The matcher. One row a run of `size` entries, from `place` in a sentence's `words`, that fits a pattern.
--   slots(pattern, size, slot, test, has_gaps): a slot that is left out takes any word, and
--     punctuation too if `has_gaps`.
--   tests(test, word, form, lemma, tag): the tokens that pass, as ids. Null takes any but a word.
--   docs(doc): where to look.
create or replace macro _collodb.hits(slots, tests, docs) as table
with passing as materialized (
    select test, word, form, lemma, tag from query_table(tests) where word is not null
),

weights as (
    -- Punctuation has no postings.
    select test, sum(if(id = 0, 1e15, freq)) as weight, if(min(id) = max(id), min(id), null) as sole
    from _collodb.words join passing on id = passing.word
    group by test
),

planned as materialized (
    select
        pattern, size, slot, test, has_gaps,
        count(*) over own as needed,
        row_number() over own = 1 as is_anchor,
        -- The one word that must follow, or (negated) come before. Many patterns may share an anchor.
        coalesce(
            case when lead(slot) over next = slot + 1 then lead(sole) over next end,
            case when lag(slot) over next = slot - 1 then -lag(sole) over next end,
            0
        ) as neighbour
    from (select distinct pattern, size, slot, test, has_gaps from query_table(slots))
    left join weights using (test)
    window
        own as (
            partition by pattern order by weight nulls first, slot
            rows between unbounded preceding and unbounded following
        ),
        next as (partition by pattern order by slot)
),

anchors as materialized (
    select distinct pattern, size, slot, has_gaps, word, neighbour
    from planned join passing using (test)
    where is_anchor
),

holding as (
    select doc, sentence, words, forms, lemmas, tags, back, ahead
    from _collodb.sentences, (
        select
            max(slot) - 1 as back,
            max(size - slot) as ahead,
            case when count(distinct word) <= 8 then list(distinct word) end as few
        from anchors
    )
    where doc in (
        select doc from _collodb.postings_runs
        where word in (select word from anchors) and doc in (select doc from query_table(docs))
    ) and (few is null or len(list_filter(few, lambda id: list_contains(words, id))) > 0)
),

-- A join may copy a sentence for each of its tokens, so only short slices enter one. A bare `in`
-- would be such a join.
anchored as (
    select
        *,
        unnest([0, nullif(words[place + 1], 0), if(place > 1, -nullif(words[place - 1], 0), null)])
            as neighbour
    from (select *, unnest(words) as word, generate_subscripts(words, 1) as place from holding)
    where coalesce(word in (select word from anchors), false)
),

sliced as (
    select
        doc, sentence, place, word, neighbour,
        greatest(place - back, 1) as origin,
        _collodb.stretch(words, origin, place + ahead) as near_words,
        _collodb.stretch(forms, origin, place + ahead) as near_forms,
        _collodb.stretch(lemmas, origin, place + ahead) as near_lemmas,
        _collodb.stretch(tags, origin, place + ahead) as near_tags
    from anchored
    where coalesce(word * 4294967296 + neighbour in (select word * 4294967296 + neighbour from anchors), false)
),

candidates as (
    select *, place - slot + 1 as start, start - origin as shift, near_words[shift + 1:shift + size] as run
    from sliced join anchors using (word, neighbour)
    where shift >= 0 and run[1] > 0 and run[size] > 0 and (has_gaps or not list_contains(run, 0))
),

tried as (
    select
        pattern, doc, sentence, start, planned.size, needed, test,
        run[planned.slot] as word,
        coalesce(near_forms[shift + planned.slot], 0) as form,
        coalesce(near_lemmas[shift + planned.slot], 0) as lemma,
        coalesce(near_tags[shift + planned.slot], 0) as tag
    from candidates join planned using (pattern)
)

select pattern, doc, sentence, start::integer as place, size::integer as size
from tried
semi join passing
    on tried.test = passing.test and tried.word = passing.word
    and coalesce(tried.form = passing.form, true)
    and coalesce(tried.lemma = passing.lemma, true)
    and coalesce(tried.tag = passing.tag, true)
group by pattern, doc, sentence, start, size, needed
having count(*) = needed;
