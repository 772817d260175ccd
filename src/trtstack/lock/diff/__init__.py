"""Compares locks, between stacks or git revisions."""
