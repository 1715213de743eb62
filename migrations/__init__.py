"""Alembic revisions, which own the tables."""
