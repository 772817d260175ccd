"""The commands that make, check and use an image or an export."""
