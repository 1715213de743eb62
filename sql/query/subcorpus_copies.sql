-- Among some documents, a sentence's first place may be another than in the whole index.
create or replace view _collodb.wordings as
select digest, doc, sentence, size, is_later as is_copy
from _collodb.ranked_wordings('collodb._collodb.wordings');

create table _collodb.chosen_sentences as
with chosen as (
    from collodb._collodb.sentences semi join _collodb.documents using (doc)
)

select
    doc,
    sentence,
    if(is_copy, [0], words) as words,
    if(is_copy, null, columns('^(forms|lemmas|tags|relations|heads|starts|ends)$')) as "\1",
    text
from _collodb.restored(chosen)
left join _collodb.wordings using (doc, sentence)
order by doc, sentence;

create or replace view _collodb.sentences as from _collodb.chosen_sentences;

update _collodb.documents
set tokens = counted
from (select doc, sum(if(is_copy, 0, size)) as counted from _collodb.wordings group by doc) as own
where documents.doc = own.doc;
