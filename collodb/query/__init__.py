"""Patterns, the matcher, and conditions on metadata."""
