-- One row a sentence that may hold a pattern of word ids, in which 0 is any word.
-- Its `words` lose their punctuation, and `starts` are the places of the matches among them.
create or replace macro _collodb.matches(pattern_ids) as table
with sought as (
    -- Ids are given out in order of first sight, so the highest is likely the rarest word.
    select ids, len(ids) as n, list_max(ids) as anchor, list_position(ids, anchor) - 1 as lead
    from (select pattern_ids::integer[] as ids)
    where list_min(ids) >= 0
),

holding as (
    select doc, sentence, sought.*, words as tokens, list_filter(words, lambda id: id > 0) as bare
    from _collodb.sentences, sought
    where list_contains(words, anchor)
),

anchored as (
    select
        *,
        case when anchor = 0 then range(1, len(bare) - n + 2) else
            list_filter(range(1, len(bare) - n + 2), lambda start: bare[start + lead] = anchor)
        end as candidates
    from holding
),

spelt as (
    select
        *,
        case when n = 1 then candidates else
            list_filter(candidates, lambda start: not list_contains(
                list_transform(ids, lambda id, i: id = 0 or id = bare[start + i - 1]), false
            ))
        end as runs
    from anchored
),

placed as (
    select
        *,
        case when n > 1 and len(runs) > 0 then
            list_filter(range(1, len(tokens)), lambda i: tokens[i] > 0)
        end as places
    from spelt
)

-- A run of words is a phrase only if no punctuation stood between them.
select
    doc,
    sentence,
    bare as words,
    n,
    case when n = 1 then runs else
        list_filter(runs, lambda start: places[start + n - 1] - places[start] = n - 1)
    end as starts
from placed;
