-- Every kind of link, from both its ends, with "on" for any preposition.
select kind, _collodb.relation_name(kind, 'on') as name
from range(-11, 12) as kinds (kind)
where kind not in (0, -10)
order by abs(kind), -kind;
