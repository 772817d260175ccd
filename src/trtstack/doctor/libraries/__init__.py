"""Says whose a library is, which version it is, and where else it is installed."""
