-- The commonest wording of each of the `best` pairs of `temp.linked`.
with best_links as (
    from temp.linked join best on word = word_id and collocate = collocate_id
)

from _collodb.link_wordings(best_links) order by pair;
