-- One row a word in a document.
create or replace view _collodb.postings as
select word, doc, freq from _collodb.postings_runs semi join _collodb.documents using (doc);
