-- The place of each word `used` in the alphabet, case aside.
select id, dense_rank() over (order by lower(coalesce(label, word)))::integer as rank
from _collodb.words semi join used using (id);
