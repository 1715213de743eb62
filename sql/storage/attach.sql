attach {path} as {catalog} (type duckdb, read_only {read_only});
