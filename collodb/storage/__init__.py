"""The index file: its lock, connections, format and settings."""
