-- Keep the hits that have one of the `partners` within reach.
create or replace temp table hits as
select distinct pattern, doc, sentence, position, n
from (
    select *, unnest(words[:lead] || words[lead + n + 1:]) as id
    from _collodb.contexts('temp.hits', $left, $right)
)
where coalesce(id in (select id from partners), false);
