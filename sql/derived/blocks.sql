-- Ranges of documents that hold about `$size` tokens each.
select min(doc) as low, max(doc) as high
from (select doc, sum(tokens + 1) over (order by doc) // $size as block from {documents})
group by block
order by low;
