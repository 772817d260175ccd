"""Installs wheels into layers."""
