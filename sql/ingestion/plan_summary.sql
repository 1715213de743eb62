select
    count(*) filter (action = 'add') as added,
    count(*) filter (action = 'replace') as replaced,
    count(*) filter (action in ('skip', 'duplicate')) as skipped,
    count(*) filter (is_duplicate) as duplicates,
    count(*) filter (is_empty and action in ('add', 'replace')) as empty
from temp.plan;
