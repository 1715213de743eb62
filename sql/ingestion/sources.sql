-- The files that documents came from.
select distinct source
from (select unnest(sources) as source from _collodb.documents)
where source not in ('stdin', 'python');
