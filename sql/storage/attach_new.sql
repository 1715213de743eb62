-- The storage version is pinned so that a file made with DuckDB 2 still opens in 1.5.
attach {path} as {catalog} (type duckdb, storage_version 'v1.4.0');
