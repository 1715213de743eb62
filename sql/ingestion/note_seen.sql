insert into temp.seen
select doc_id, unnest(sources), line, digest, is_unnamed, kind = 2, is_stale
from incoming;
