-- Store the wordings `found`, and give those that are copies.
create or replace temp table marked as
with equal as (
    select digest, doc, sentence, size from found
    union all
    select digest, doc, sentence, size from _collodb.wordings semi join found using (digest)
)

from _collodb.ranked_wordings(equal) semi join found using (doc);

insert into _collodb.wordings from temp.marked order by doc, sentence;

insert into temp.touched select distinct digest from temp.marked where not is_later;

update _collodb.documents
set tokens = tokens - repeated
from (select doc, sum(size) as repeated from temp.marked where is_later group by doc) as copied
where documents.doc = copied.doc;

select doc, sentence from temp.marked where is_later;
