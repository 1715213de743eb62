-- The concepts that have a phrase of `floor` or more occurrences, with the `worth` of the best.
with grams as (
    from _collodb.counts($floor)
)

select concept, max(freq * quality) as worth, max(freq) as freq
from _collodb.term_forms(grams, term_vocabulary)
group by concept
order by worth desc;
