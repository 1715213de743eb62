insert into _collodb.runs values ($ledger, $run, $size);
