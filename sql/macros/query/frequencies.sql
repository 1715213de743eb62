-- One row a pattern and a document that has it. The postings alone answer for a plain word.
create or replace macro _collodb.frequencies(slots, tests, docs, is_plain) as table
with lone_words as materialized (
    select pattern, word
    from (select distinct pattern, test from query_table(slots) where size = 1)
    join (select test, word, form, lemma, tag from query_table(tests)) using (test)
    qualify bool_and(coalesce(form, lemma, tag) is null) over (partition by pattern)
),

other_slots as (
    from query_table(slots) anti join lone_words using (pattern)
)

select pattern, doc, count(*) as freq
from _collodb.hits(other_slots, tests, docs, is_plain)
group by pattern, doc
union all
select pattern, doc, sum(freq)::bigint
from _collodb.postings join lone_words using (word)
where doc in (select doc from query_table(docs))
group by pattern, doc;
