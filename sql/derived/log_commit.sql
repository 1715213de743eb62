insert into _collodb.commits
values (_collodb.next_commit(), make_timestamp(epoch_us(now())), $added, $replaced, $removed)
returning commit;
