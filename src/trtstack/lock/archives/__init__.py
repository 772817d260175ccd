"""Pins archives: the manifest's own, and the vendors'."""
