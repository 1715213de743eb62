insert into _collodb.commits
values (
    _collodb.next_commit(),
    make_timestamp(epoch_us(now())),
    $added,
    $replaced,
    $removed,
    greatest(_collodb.next_doc() - 1, (select max(doc) from _collodb.documents))
)
returning commit;
