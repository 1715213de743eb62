create table _collodb.alembic_version (version_num varchar primary key);
insert into _collodb.alembic_version values (?);
