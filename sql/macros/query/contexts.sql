-- The rows of a relation of hits (doc, sentence, position, n, ...), with the words around each.
-- The lists `words`, `forms` and `tags` hold `lead` words before the hit, the hit, and the words
-- after it.
create or replace macro _collodb.contexts(relation, left_reach, right_reach) as table
-- A join copies a sentence for each row that it meets, so its hits go through as one.
with hit_sentences as (
    select
        own,
        list_filter(words, lambda id: id > 0) as all_words,
        list_filter(forms, lambda id, nth: words[nth] > 0) as all_forms,
        list_filter(tags, lambda id, nth: words[nth] > 0) as all_tags
    from _collodb.sentences
    join (select doc, sentence, list(hit) as own from query_table(relation) as hit group by all)
    using (doc, sentence)
)

select
    hit.*,
    least(left_reach, hit.position - 1) as lead,
    _collodb.stretch(all_words, hit.position - lead, hit.position + hit.n - 1 + right_reach)
        as words,
    _collodb.stretch(all_forms, hit.position - lead, hit.position + hit.n - 1 + right_reach)
        as forms,
    _collodb.stretch(all_tags, hit.position - lead, hit.position + hit.n - 1 + right_reach) as tags
from (select *, unnest(own) as hit from hit_sentences);
