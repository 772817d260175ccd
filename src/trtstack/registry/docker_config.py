"""The logins that `docker login` keeps for registries."""

import base64
import json
import logging
import os
from pathlib import Path
from typing import Any

from trtstack import process
from trtstack.errors import Failed
from trtstack.net.credentials import Login
from trtstack.registry.references import HUB, HUB_NAMES

log = logging.getLogger(__name__)

IDENTITY_TOKEN = "<token>"
"""Docker's stand-in for the user's name, where the secret is an OAuth refresh token."""
_HUB_KEY = "https://index.docker.io/v1/"


def docker_login(host: str) -> Login | None:
    """From Docker's config, or through the helper that it names."""
    key = _HUB_KEY if host == HUB else host
    folder = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker")
    try:
        inline = json.loads(os.environ.get("DOCKER_AUTH_CONFIG") or "{}")
        file = folder / "config.json"
        config = json.loads(file.read_bytes() or "{}") if file.is_file() else {}
        helper = config.get("credHelpers", {}).get(key) or config.get("credsStore")
        return _stored(inline, key) or (helper and _ask(helper, key)) or _stored(config, key)
    except (OSError, ValueError, AttributeError, KeyError):
        log.warning("Docker's config in %s cannot be read, so its logins are ignored", folder)
        return None


def _stored(config: dict[str, Any], key: str) -> Login | None:
    def host(name: str) -> str:
        found = name.rpartition("://")[2].partition("/")[0].lower()
        return HUB if found in HUB_NAMES else found

    for name, entry in config.get("auths", {}).items():
        if host(name) != host(key):
            continue
        if token := entry.get("identitytoken"):
            return Login(IDENTITY_TOKEN, token)
        if entry.get("auth"):
            user, _, password = base64.b64decode(entry["auth"]).decode().partition(":")
            return Login(user, password)
        if entry.get("password"):
            return Login(entry["username"], entry["password"])
    return None


def _ask(helper: str, key: str) -> Login | None:
    try:
        done = process.run(
            [f"docker-credential-{helper}", "get"], stdin=key, timeout=60, check=False
        )
    except Failed as error:
        log.warning("%s, so Docker's logins are ignored", error.message)
        return None
    if done.status:
        return None
    answer = json.loads(done.stdout)
    return Login(answer["Username"], answer["Secret"]) if answer["Secret"] else None
