select count(*) as documents from _collodb.forgotten where commit > $since;
