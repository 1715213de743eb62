alter table _collodb.{table} rename to {name};
