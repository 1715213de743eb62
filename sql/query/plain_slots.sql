-- Each loaded slot with its words and their `weight`, and whether it takes them in any form.
select
    size,
    list(id) as ids,
    sum(freq)::bigint as weight,
    bool_and(form is null and lemma is null and tag is null and id > 0) as is_plain
from _collodb.words
join (select distinct test, word as id, form, lemma, tag from temp.tests) using (id)
join temp.slots using (test)
group by pattern, size, slot
order by slot;
