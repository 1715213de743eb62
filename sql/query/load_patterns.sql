-- The matcher's input, from the simple patterns `typed`.
create or replace temp table tests as from _collodb.pattern(typed) where $has_any;

create or replace temp table slots as
select distinct pattern, size, slot, test, has_gaps from temp.tests;
