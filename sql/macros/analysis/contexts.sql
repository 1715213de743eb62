-- The rows of a relation of hits, with three lists of words: before each, in it, and after it.
create or replace macro _collodb.contexts(relation, left_reach, right_reach) as table
-- A join copies a sentence for each row that it meets, so its hits go through as one.
with holding as (
    select doc, sentence, n, positions, list_filter(words, lambda id: id > 0) as bare
    from (
        select doc, sentence, n, list(position) as positions from query_table(relation) group by all
    )
    join _collodb.sentences using (doc, sentence)
),

around as (
    select doc, sentence, position, n, step, bare[position + step] as id
    from (
        select *, unnest(range(-least(left_reach, position - 1), n + right_reach)) as step
        from (select doc, sentence, n, bare, unnest(positions) as position from holding)
    )
),

spelt as (
    select
        doc, sentence, position, n,
        -min(step) as lead,
        list_transform(
            list_sort(list({'step': step, 'word': coalesce(label, word)})), lambda item: item.word
        ) as line
    from around
    join _collodb.words using (id)
    group by doc, sentence, position, n
)

select
    doc, sentence, position, n,
    line[:lead] as left_words,
    line[lead + 1:lead + n] as node_words,
    line[lead + n + 1:] as right_words
from spelt;
