-- Two sketches side by side. Each relation has the best collocates of both words, and runs from
-- those that prefer the first word to those that prefer the second.
with paired as (
    select
        relation,
        collocate,
        coalesce(own.freq, 0) as freq,
        own.log_dice,
        own.wording,
        coalesce(other.freq, 0) as against_freq,
        other.log_dice as against_log_dice,
        other.wording as against_wording,
        coalesce(own.pos, other.pos) as pos
    from temp.own_sketch as own
    full join temp.other_sketch as other using (relation, collocate)
)

from paired
where ($relation is null or relation = $relation) and greatest(freq, against_freq) >= $min_freq
window
    by_own as (partition by relation order by log_dice desc, collocate),
    by_other as (partition by relation order by against_log_dice desc, collocate)
qualify $limit is null
    or (freq > 0 and row_number() over by_own <= $limit)
    or (against_freq > 0 and row_number() over by_other <= $limit)
order by
    '...' in relation,
    relation = 'preposition',
    sum(freq + against_freq) over (partition by relation) desc,
    relation,
    coalesce(log_dice, 0) - coalesce(against_log_dice, 0) desc,
    collocate;
