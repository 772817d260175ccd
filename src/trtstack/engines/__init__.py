"""Builds and measures an engine for each model in a folder."""
