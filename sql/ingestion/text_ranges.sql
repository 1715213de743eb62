-- Runs of documents with about five million words in each.
select min(doc) as low, max(doc) as high
from (select doc, sum(tokens + 10) over (order by doc) // 5_000_000 as part from _collodb.documents)
group by part
order by part;
