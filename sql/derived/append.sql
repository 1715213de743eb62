insert into _collodb.{table} by name from new_rows;
