-- Narrow a mirror to some documents, whose counts are still to be added.
drop view _collodb.documents;
create table _collodb.documents as
from collodb._collodb.documents where doc in (select doc from {documents}) order by doc;

create or replace view _collodb.sentences as
from collodb._collodb.sentences semi join _collodb.documents using (doc);

drop view _collodb.words;
create table _collodb.words as
select * replace (null::varchar as label, 0::bigint as freq, 0::bigint as doc_freq)
from collodb._collodb.words;

drop view _collodb.spellings;
create table _collodb.spellings as from collodb._collodb.spellings limit 0;
drop view _collodb.base;
create table _collodb.base as from collodb._collodb.base limit 0;
drop view _collodb.recent;
create table _collodb.recent as from collodb._collodb.recent limit 0;
drop view _collodb.pending;
create table _collodb.pending as from collodb._collodb.pending limit 0;
