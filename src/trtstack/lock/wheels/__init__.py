"""Pins wheels and sdists, through uv."""
