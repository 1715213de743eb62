-- The matcher. One row a run that fits a pattern: `n` words from `position` in a sentence, counted
-- from 1 and without punctuation. The last 0 of a sentence stands for its full stop too, unless its
-- tokens came ready-made.
--   slots(pattern, size, slot, test, has_gaps): a slot that is left out takes any word, and
--     punctuation too if `has_gaps`.
--   tests(test, word, form, lemma, tag): the tokens that pass, as ids. Null takes any form,
--     lemma or tag, and no token may fit two rows of a test.
--   docs(doc): where to look.
-- `is_plain` promises that only words are tested, which leaves the other token columns unread.
create or replace macro _collodb.hits(slots, tests, docs, is_plain) as table
with passing as materialized (
    select test, word, form, lemma, tag from query_table(tests) where word is not null
),

planned as materialized (
    from _collodb.plan(slots, passing)
),

-- `key` packs the word and its neighbour into one number.
anchors as materialized (
    select distinct
        pattern, size, slot as anchor, has_gaps, word, neighbour,
        word * 4294967296 + neighbour as key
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

-- Quick tests that rule out most sentences and tokens: short lists of words, and a bit for each.
sought as (
    select
        range(1 - max(anchor), max(size - anchor) + 1) as steps,
        list(distinct sign(neighbour)) as sides,
        if(count(distinct word) <= 16, list(distinct word), null) as few,
        if(count(distinct neighbour) <= 16, list(distinct abs(neighbour)), [0]) as beside,
        bitstring_agg(word & 65535, 0, 65535) as bits
    from anchors
),

-- As a filter, the test on words would run before the one on documents. The few rows that pass
-- are materialized because that packs them into full vectors.
holding as materialized (
    select
        doc, sentence, words,
        if(is_plain, null, forms) as forms,
        if(is_plain, null, lemmas) as lemmas,
        if(is_plain, null, tags) as tags,
        len(words) - if(is_plain, false, starts is not null)::integer as last_place,
        unnest(case
            when coalesce(
                len(list_filter(few, lambda id: id in words)),
                len(list_filter(words, lambda id: get_bit(bits, id & 65535) = 1))
            ) = 0 then null
            when len(list_filter(beside, lambda id: id in words)) > 0 then [true]
        end) as is_held
    from _collodb.sentences, sought
    where doc in (from candidate_docs)
),

-- A word's place among the punctuation is dear, and matters only if more than its id is read.
placed as (
    select
        *,
        len(steps) > 1 or forms is not null or lemmas is not null or tags is not null as reads_more,
        list_filter(
            range(1, if(len(positions) > 0 and reads_more, len(words), 0)),
            lambda nth: words[nth] > 0
        ) as places
    from (
        select
            *,
            list_filter(range(1, len(bare) + 1), lambda nth: get_bit(bits, bare[nth] & 65535) = 1)
                as positions
        from (select *, list_filter(words, lambda id: id > 0) as bare from holding, sought)
    )
),

anchored as (
    select
        *,
        bare[position] as anchor_word,
        places[position] as place,
        if(side = 0, 0, side * nullif(words[place + side], 0)) as neighbour
    from (
        select *, unnest(sides) as side from (select *, unnest(positions) as position from placed)
    )
),

-- A join may copy a sentence for each of its tokens, so no list enters one. A bare `in` would be
-- such a join.
around as (
    select
        doc, sentence, position, key, step,
        case
            when step = 0 then anchor_word
            when place + step between 1 and last_place then words[place + step]
        end as word,
        coalesce(forms[place + step], 0) as own_form,
        coalesce(lemmas[place + step], 0) as own_lemma,
        coalesce(tags[place + step], 0) as own_tag
    from (
        select *, unnest(steps) as step
        from (select *, anchor_word * 4294967296 + neighbour as key from anchored)
        where coalesce(key in (select key from anchors), false)
    )
),

-- One row a token that fits its slot.
fitting as (
    select pattern, size, doc, sentence, position, step, around.word
    from around
    join (select key, pattern, size, anchor, has_gaps from anchors) using (key)
    left join (select pattern as own, slot, test from planned) as tested
        on own = pattern and slot = anchor + step
    left join passing on passing.test = tested.test and passing.word = around.word
    where anchor + step between 1 and size
        and (around.word > 0 or around.word = 0 and has_gaps)
        and (tested.test is null or passing.test is not null)
        and coalesce(form = own_form, true) and coalesce(lemma = own_lemma, true)
        and coalesce(tag = own_tag, true)
)

select
    pattern, doc, sentence,
    (position - sum((word > 0 and step < 0)::integer))::integer as position,
    sum(sign(word))::integer as n
from fitting
group by pattern, doc, sentence, fitting.position, size
having count(*) = size;
