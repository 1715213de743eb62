select id, doc, count(*) as freq
from (select doc, unnest(words) as id from _collodb.sentences)
where id in ({ids})
group by all;
