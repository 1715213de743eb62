-- One row for each run of `size` tokens in a relation of sentences, padded like the counts.
create or replace macro _collodb.windows(relation, size) as table
select
    * exclude (words),
    generate_subscripts(words, 1) as position,
    unnest(words) as w1,
    case when size > 1 then unnest(case when size > 1 then words[2:] end) else 0 end as w2,
    case when size > 2 then unnest(case when size > 2 then words[3:] end) else 0 end as w3,
    case when size > 3 then unnest(case when size > 3 then words[4:] end) else 0 end as w4,
    case when size > 4 then unnest(case when size > 4 then words[5:] end) else 0 end as w5
from query_table(relation);
