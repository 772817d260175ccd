"""The commands that work on manifests, locks and Dockerfiles."""
