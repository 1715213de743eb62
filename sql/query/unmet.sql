-- The slots of the loaded patterns that no token of the index can fill.
select pattern, slot
from temp.slots
where test not in (
    select test from temp.tests join _collodb.words on id = tests.word where freq > 0 or id = 0
)
order by pattern, slot;
