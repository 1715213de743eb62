delete from _collodb.words
where id > 0 and freq = 0 and id not in (select form from _collodb.spellings);

-- A spelling that is no longer a stem itself must not keep the label that it had as one.
update _collodb.words set label = null where freq = 0 and label is not null;
