"""Images as values: their config, their stacked layers and their layout on disk."""
