-- The best collocates in each relation, with the commonest relation first and prepositions last.
from temp.own_sketch
where $relation is null or relation = $relation
qualify $limit is null
    or row_number() over (partition by relation order by log_dice desc, collocate) <= $limit
order by '...' in relation, relation = 'preposition', left_freq desc, relation, log_dice desc,
    collocate;
