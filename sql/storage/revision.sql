select version_num from _collodb.alembic_version;
