-- About how many tokens the matcher will try for the loaded patterns, in the documents `$within`.
select coalesce(
    sum(size * weight)
    * (select sum(tokens) from _collodb.documents
        where doc in (select doc from query_table($within)))
    / (select sum(tokens) + 1 from _collodb.documents),
    0
) as work
from _collodb.plan('temp.slots', 'temp.tests')
where is_anchor;
