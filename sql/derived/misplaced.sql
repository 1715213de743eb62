-- The documents in which a sentence has become a copy, or has stopped being one. Each gets a new
-- number, which leaves its old postings behind.
create or replace temp table flipped as
with equal as (
    from _collodb.wordings semi join temp.touched using (digest)
)

from _collodb.ranked_wordings(equal) where is_later != is_copy;

delete from temp.touched;

create or replace temp table restated as
select
    doc,
    greatest(_collodb.next_doc() - 1, (select max(doc) from _collodb.documents))
        + row_number() over (order by doc) as new_doc,
    sum(if(is_copy, size, -size)) as gained
from temp.flipped
group by doc;

select count(*) as documents from temp.restated;
