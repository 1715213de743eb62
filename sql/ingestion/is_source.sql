select source
from (select distinct unnest(sources) as source from _collodb.documents), unnest($names) as named(name)
where source = name or starts_with(source, name || '/')
limit 1;
