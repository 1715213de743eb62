"""Rows and terms as files for other programs."""
