"""Reads programs and libraries: ELF and PE files."""
