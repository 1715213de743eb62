"""The commands that explore a corpus."""
