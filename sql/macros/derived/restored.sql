-- A relation of sentences, in which each copy has its token columns back.
create or replace macro _collodb.restored(relation) as table
select
    own.doc,
    own.sentence,
    coalesce(copies.words, own.words) as words,
    coalesce(copies.forms, own.forms) as forms,
    coalesce(copies.lemmas, own.lemmas) as lemmas,
    coalesce(copies.tags, own.tags) as tags,
    coalesce(copies.relations, own.relations) as relations,
    coalesce(copies.heads, own.heads) as heads,
    coalesce(copies.starts, own.starts) as starts,
    coalesce(copies.ends, own.ends) as ends,
    own.text
from query_table(relation) as own
left join _collodb.copies using (doc, sentence);
