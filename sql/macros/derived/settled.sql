-- One row an n-gram that occurs `min_freq` times or more, leaving pending changes aside.
create or replace macro _collodb.settled(min_freq) as table
select n, w1, w2, w3, w4, w5, freq, doc_freq
from _collodb.base
anti join (from _collodb.recent where base_freq >= min_freq) using (n, w1, w2, w3, w4, w5)
where freq >= min_freq
union all
select n, w1, w2, w3, w4, w5, freq, doc_freq
from _collodb.recent
where freq >= min_freq;
