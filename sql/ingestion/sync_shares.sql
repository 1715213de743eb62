-- The first path named that would lose over half of what it had given before this ingest.
select place, count(distinct doc) as held, count(distinct doc) filter (is_gone) as leaving
from (select doc, unnest(sources) as source from _collodb.documents where commit < $since)
join named using (source)
left join temp.dropped using (doc)
where doc not in (select unnest($misread::bigint[]))
group by place
having leaving * 2 > held
order by place
limit 1;
