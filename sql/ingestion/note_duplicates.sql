insert into _collodb.gaps
select source, doc_id, 'duplicate', text_digest from left_out semi join _collodb.bookmarks using (source);
