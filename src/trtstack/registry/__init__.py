"""OCI registries: images' names, the client, pull, push and the shared cache."""
