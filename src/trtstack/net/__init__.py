"""HTTP with this site's mirrors, proxies, certificates and credentials."""
