-- One row a sentence with rows in a relation of hits, which are its list `own`. The other lists
-- have lost their punctuation. A join copies a sentence for each row that it meets, so its hits go
-- through as one.
create or replace macro _collodb.hit_sentences(relation) as table
select
    own,
    list_filter(words, lambda id: id > 0) as all_words,
    list_filter(forms, lambda id, nth: words[nth] > 0) as all_forms,
    list_filter(tags, lambda id, nth: words[nth] > 0) as all_tags
from _collodb.sentences
join (select doc, sentence, list(hit) as own from query_table(relation) as hit group by all)
using (doc, sentence);
