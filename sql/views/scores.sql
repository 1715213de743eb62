create or replace view scores as
with everything as (
    select * exclude (kind, w1, w2, w3, w4, w5, s1, s2, s3, s4, s5)
    from _collodb.phrases(1, true)
)

from measured(everything);

comment on view scores is 'One row an n-gram, with its 2×2 table and every association measure.';
