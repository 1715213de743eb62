-- Keep a random sample of the hits. It depends on the seed and on the documents' ids alone.
create or replace temp table hits as
select hits.*
from temp.hits
join _collodb.documents using (doc)
order by md5(concat_ws(' ', $seed, sentence, position, doc_id)), hits
limit $size;
