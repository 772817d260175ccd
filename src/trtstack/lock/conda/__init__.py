"""Pins conda packages, through conda-lock."""
