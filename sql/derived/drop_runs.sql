delete from _collodb.runs where ledger = $ledger and run between $first and $last;
