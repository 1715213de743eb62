drop table _collodb.{table};
