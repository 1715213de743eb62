"""The commands that give index terms and search."""
