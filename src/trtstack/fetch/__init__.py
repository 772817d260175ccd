"""Gets what is not one file at one address: git commits and our own programs. The preflight."""
