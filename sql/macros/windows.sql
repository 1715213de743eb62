-- One row for each run of `size` tokens in a relation of sentences, padded like the counts.
create or replace macro _collodb.windows(relation, size) as table
select
    * exclude (words),
    generate_subscripts(words, 1) as position,
    unnest(words) as w1,
    if(size > 1, unnest(if(size > 1, words[2:], null)), 0) as w2,
    if(size > 2, unnest(if(size > 2, words[3:], null)), 0) as w3,
    if(size > 3, unnest(if(size > 3, words[4:], null)), 0) as w4,
    if(size > 4, unnest(if(size > 4, words[5:], null)), 0) as w5
from query_table(relation);
