create or replace view collocations as
with worth_listing as (
    select * exclude (w1, w2, w3, w4, w5, s1, s2, s3, s4, s5)
    from _collodb.phrases(3, false)
    where freq > expected(freq, left_freq, right_freq, total)
)

from measured(worth_listing);

comment on view collocations is
'One row an n-gram seen 3 times or more, above chance, with no stop word or number at either end.';
