-- The rows of a relation of hits, with three lists of words: before each, in it, and after it.
create or replace macro _collodb.contexts(relation, left_reach, right_reach) as table
with around as (
    select
        doc, sentence, position, n,
        list_filter(words, lambda id: id > 0) as bare,
        unnest(range(-least(left_reach, position - 1), n + right_reach)) as step
    from (select doc, sentence, position, n from query_table(relation))
    join _collodb.sentences using (doc, sentence)
),

spelt as (
    select
        doc, sentence, position, n,
        -min(step) as lead,
        list_transform(
            list_sort(list({'step': step, 'word': coalesce(label, word)})), lambda item: item.word
        ) as line
    from around
    join _collodb.words on id = bare[position + step]
    group by doc, sentence, position, n
)

select
    doc, sentence, position, n,
    line[:lead] as left_words,
    line[lead + 1:lead + n] as node_words,
    line[lead + n + 1:] as right_words
from spelt;
