-- `marks` has a row for each source that was read. Its state is null if it cannot be resumed.
delete from _collodb.gaps
using marks
where gaps.source = marks.source and (is_from_top or reason = 'removed');

delete from _collodb.mentions where source in (select source from marks where state is null);

delete from _collodb.bookmarks where source in (select source from marks);

insert into _collodb.bookmarks
select source, state, rows_read, _collodb.next_commit() - 1, $id_prefix, is_synced
from marks
where state is not null;
