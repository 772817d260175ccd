"""The logins that `docker login` keeps for registries."""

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


def docker_login(host: str) -> Login | None:
    """Find a login in DOCKER_AUTH_CONFIG, with Docker's helper, or in its config, in that order."""
    from docker import auth  # noqa: PLC0415 (docker)

    def look_up(config: dict[str, Any]) -> Login | None:
        # `auth.load_config` would drop an entry that has its password written out.
        entries = {name.lower(): entry for name, entry in config.get("auths", {}).items() if entry}
        for name in HUB_NAMES if host == HUB else (host,):
            entry = auth.resolve_authconfig({"auths": entries}, name) or {}
            if token := entry.get("identitytoken"):
                return Login(IDENTITY_TOKEN, token)
            if entry.get("auth"):
                return Login(*auth.decode_auth(entry["auth"]))
            if entry.get("password"):
                return Login(entry["username"], entry["password"])
        return None

    folder = Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker")
    try:
        inline = json.loads(os.environ.get("DOCKER_AUTH_CONFIG") or "{}")
        file = folder / "config.json"
        config = json.loads(file.read_bytes() or "{}") if file.is_file() else {}
        key = auth.INDEX_URL if host == HUB else host
        helper = auth.get_credential_store(config, key)
        return look_up(inline) or (_ask(helper, key) if helper else None) or look_up(config)
    except (OSError, ValueError, AttributeError, KeyError, TypeError):
        log.warning("Docker's config in %s cannot be read, so its logins are ignored", folder)
        return None


def _ask(helper: str, key: str) -> Login | None:
    """Run a credential helper. Docker's library would wait for ever for one that prompts."""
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
