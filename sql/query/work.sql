-- About how many tokens the matcher will try for the loaded patterns, in the documents `$within`.
with weights as (
    select test, sum(freq) as weight
    from _collodb.words join (select distinct test, word as id from temp.tests) using (id)
    group by test
),

branches as (
    select max(size) * min(coalesce(weight, 0)) as work
    from temp.slots left join weights using (test)
    group by pattern
)

select coalesce(
    sum(work)
    * (select sum(tokens) from _collodb.documents
        where doc in (select doc from query_table($within)))
    / (select sum(tokens) + 1 from _collodb.documents),
    0
) as work
from branches;
