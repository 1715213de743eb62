-- For each slot of the loaded patterns, the counted words that it takes, the commonest first.
-- A lone word stands for its own stem or lemma, not for every other that is sometimes spelt like
-- it.
select
    pattern, size, slot,
    coalesce(list(id order by freq desc, words.word) filter (id is not null), []) as ids,
    list(coalesce(label, words.word) order by freq desc, words.word) filter (id is not null)
        as shown
from (select distinct pattern, size, slot, word from temp.tests where form is null or size > 1)
    as tests
left join (from _collodb.words where freq > 0) as words on id = tests.word
group by pattern, size, slot
order by pattern, slot;
