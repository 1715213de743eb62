-- The rows of a relation of hits (doc, sentence, position, n, ...), with the words around each.
-- The lists `words`, `forms` and `tags` hold `lead` words before the hit, the hit, and the words
-- after it.
create or replace macro _collodb.contexts(relation, left_reach, right_reach) as table
select
    hit.*,
    least(left_reach, hit.position - 1) as lead,
    _collodb.stretch(all_words, hit.position - lead, hit.position + hit.n - 1 + right_reach)
        as words,
    _collodb.stretch(all_forms, hit.position - lead, hit.position + hit.n - 1 + right_reach)
        as forms,
    _collodb.stretch(all_tags, hit.position - lead, hit.position + hit.n - 1 + right_reach) as tags
from (select *, unnest(own) as hit from _collodb.hit_sentences(relation));
