-- The last commit before a moment, or the last of all.
select coalesce(max(commit), 0) as commit
from _collodb.commits
where $moment is null or committed_at < $moment::timestamp;
