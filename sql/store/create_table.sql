create table _collodb.{table} {columns}
