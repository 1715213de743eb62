with lengths as (
    select doc, sum(len(list_filter(words, lambda id: id != 0))) as tokens
    from collodb._collodb.sentences
    group by doc
)

select
    format('the {} of {}', replace(name, '_', ' '), if(subject = 0, 'the index', 'this word'))
        as fault,
    coalesce(word, '#' || subject) as subject
from stored
full join recounted using (name, subject)
left join _collodb.words on id = subject
where stored.fingerprint is distinct from recounted.fingerprint or word is null
union all
select 'the length of this document', coalesce(doc_id, '#' || doc)
from _collodb.documents
full join lengths using (doc)
where documents.tokens is distinct from lengths.tokens
union all
select 'this id is held twice', doc_id from _collodb.documents group by doc_id having count(*) > 1
order by all;
