"""The index file: its lock, schema, counts and commits."""
