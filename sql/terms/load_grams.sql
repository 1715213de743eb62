-- The counts of the n-grams `wanted`, and of the words of the vocabulary. A form below `slips` is no
-- variant, unless it adds up with others that differ by an elision.
create or replace temp table term_grams as
with marked as (
    select *, w1 in (
        select id from term_vocabulary where bare in (select bare from term_vocabulary where is_elided)
    ) as is_pooled
    from wanted
),

pooled as (
    from marked where is_pooled or $slips <= $floor
),

plain as (
    from marked where not is_pooled and $slips > $floor
)

from _collodb.counts_of(pooled, $floor)
union all
from _collodb.counts_of(plain, $slips)
union all
select 1, id, 0, 0, 0, 0, freq, doc_freq
from _collodb.words
where freq >= $floor and id in (select id from term_vocabulary);
