from support.network import closed, home, new_server, new_store, site, stack  # noqa: F401
