"""Ranked documents for a query."""
