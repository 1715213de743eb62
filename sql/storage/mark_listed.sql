update _collodb.words
set is_listed = not is_listed
where is_listed != (lower(word) in (select word from _collodb.stop_lists));
