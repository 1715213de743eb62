-- The matcher's input, from phrases of word ids. Each word is its own test.
create or replace temp table slots as
select
    pattern,
    len(ids) as size,
    generate_subscripts(ids, 1) as slot,
    unnest(ids) as test,
    false as has_gaps
from wanted;

create or replace temp table tests as
select distinct
    test, test as word, null::integer as form, null::integer as lemma, null::integer as tag
from temp.slots;
