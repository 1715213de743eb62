-- One row an n-gram that occurs `min_freq` times or more, leaving pending changes aside.
create or replace macro _collodb.settled(min_freq) as table
select n, w1, w2, w3, w4, w5, freq, doc_freq
from (
    select 0 as run, * from _collodb.base
    union all
    select * exclude (old_freq, old_doc_freq) from _collodb.recent
) as own
anti join (from _collodb.recent where old_freq >= min_freq) as later
    on later.n = own.n and later.w1 = own.w1 and later.w2 = own.w2 and later.w3 = own.w3
    and later.w4 = own.w4 and later.w5 = own.w5 and later.run > own.run
where freq >= min_freq;
