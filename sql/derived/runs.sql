select run, size from _collodb.runs where ledger = $ledger;
