-- The count from which a phrase is known to a corpus of so many words.
create or replace macro _collodb.count_floor(tokens) as greatest(tokens // 1000000, 2);
