delete from _collodb.sentences where doc between $low and $high;
