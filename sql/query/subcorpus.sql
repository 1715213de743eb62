-- The tables of a subcorpus that are neither the index's own nor empty.
create or replace table _collodb.documents as
from collodb._collodb.documents where doc in (select doc from query_table($documents)) order by doc;

create view _collodb.sentences as
from collodb._collodb.sentences semi join _collodb.documents using (doc);

create table _collodb.words as
select * replace (null::varchar as label, 0::bigint as freq, 0::bigint as doc_freq)
from collodb._collodb.words;
