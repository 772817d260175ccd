"""The manifest's engines in an image: their layers, and the pins of those that are built once."""
