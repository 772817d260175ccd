"""The commands that fill and empty the store."""
