-- The commonest `wording` of each `pair` of a relation of links, from one of its words to the
-- other. Words far apart are shown with a gap, and only if they are never close.
create or replace macro _collodb.link_wordings(paired) as table
with stretches as (
    select
        pair, doc, sentence, word, collocate,
        position < collocate_position as is_ahead,
        abs(position - collocate_position) > 6 as is_far,
        least(position, collocate_position) as start,
        if(is_far, 1, abs(position - collocate_position) + 1) as n
    from query_table(paired)
),

placed_stretches as (
    select * exclude (start), start as position from stretches
),

ways as (
    select
        pair,
        is_far,
        case
            when not is_far then coalesce(forms, words)
            when is_ahead then [word, 0, collocate]
            else [collocate, 0, word]
        end as ids
    from _collodb.contexts(placed_stretches, 0, 0)
    group by pair, is_far, ids
    qualify rank() over (partition by pair order by is_far, count(*) desc, len(ids)) = 1
)

select pair, min(replace(array_to_string(spelling, ' '), '  ', ' ... ')) as wording
from _collodb.spelt(ways)
group by pair;
