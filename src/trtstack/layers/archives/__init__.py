"""Unpacks archives into layers."""
