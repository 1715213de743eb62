-- Save what the user has decided about some phrases. Where `is_allowed` is null, forget it.
delete from _collodb.decisions where $reset or phrase in (select phrase from decided_now);

insert into _collodb.decisions by name
select distinct phrase, is_allowed from decided_now where is_allowed is not null;
