-- Give the wordings of the documents in `restated` their new numbers, and list the copies.
insert into _collodb.wordings
select own.digest, new_doc, sentence, own.size, coalesce(is_later, own.is_copy)
from _collodb.wordings as own
join temp.restated using (doc)
left join temp.flipped using (doc, sentence);

select doc, sentence
from _collodb.wordings
where is_copy and doc in (select new_doc from temp.restated);
