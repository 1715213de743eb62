-- The documents of the `$nth` period, in order and with the empty one last.
create or replace temp table period as
select doc, tokens from temp.periods qualify dense_rank() over (order by period) = $nth;
