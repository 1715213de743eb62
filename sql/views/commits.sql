create or replace view commits as
select * exclude (last_doc) from _collodb.commits;

comment on view commits is 'One row a change to the documents.';
