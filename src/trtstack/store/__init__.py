"""Keeps bytes by their sha256, downloads them, frees space, and writes bundles."""
