"""Installs conda packages into layers."""
