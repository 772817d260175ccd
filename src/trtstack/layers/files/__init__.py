"""The `files` layer: the manifest's own files, its user and its certificates."""
