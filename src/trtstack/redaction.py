"""Hides the secrets that a URL can hold: a login, a conda token (`/t/TOKEN`) and a signature."""

import re
from collections.abc import Callable
from enum import Enum

_Rule = tuple[str, str | Callable[[re.Match[str]], str]]


def _mask_path(url: re.Match[str]) -> str:
    address, _, query = url[0].partition("#")[0].partition("?")
    return re.sub(r"(?<=[^/]/t/)[^/]+", "***", address) + ("?..." if query else "")


_LOGIN = (r"^(\w+://)[^/?#]*@", r"\1")
_ANY_LOGIN = (r"(?<=://)[^/\s]*@", "")


class Purpose(Enum):
    """Where the text goes. The rules of what is stored shape released files, so they are fixed."""

    MESSAGE = (
        _LOGIN,
        (r"(?<=://)[^/\s?#]*[?#][^/\s]*@\S*", "..."),  # A password or a query: it may be either.
        _ANY_LOGIN,
        (r"^(\w+://)[^/:]*:[^/]*@", r"\1"),
        (r"(?<!\S)([`'\"(]?)[^/\s]+@(?=[\w.-]+(:\d+)?/)", r"\1"),  # As in login@host/path.
        (r"(?i)^https?://.*$|https?://\S*[^\s`'\")>,.:;]", _mask_path),
        (r"(?<=/t/)[\w-]{20,}(?=/)", "***"),
    )
    SOLVER_OUTPUT = (*MESSAGE, (r"(?<=/t/)[^/\s]+", "***"))
    IMAGE_NAME = ((r"[^/]*@(?=.*/)", ""),)
    REQUEST = (_LOGIN,)
    CONDA_LOCK = (_LOGIN, (r"^(\w+://[^/]*)/t/[^/]+", r"\1"))
    IMPORTED = (_ANY_LOGIN, (r"(?<=/)t/[\w-]{20,}/", ""))
    SBOM = (
        (r"^(https?://)[^/?#]*@", r"\1"),
        (r"^(https?://[^?#]*)[?#].*", r"\1"),
        (r"^(https?://[^/]*(?:/[^/]+)*?/t/)[\w-]{16,}", r"\1***"),
        (r"^(\w+://[^/:@]*):[^/]*@", r"\1@"),
    )


def redact(text: str, purpose: Purpose = Purpose.MESSAGE) -> str:
    """Return `text` without the secrets of its URLs.

    Whatever a person reads takes the default: one URL, or another program's whole output. Logins
    go, a token becomes `/t/***` and a query `?...`. One line that starts with a URL is taken to be
    that URL alone. SOLVER_OUTPUT also masks whatever follows any `/t/`, as a channel may be printed
    with no scheme. The other purposes take one address:

    - IMAGE_NAME: a malformed image reference, for a message. Its `@sha256:` stays.
    - REQUEST: a URL that must still work, or that is hashed for a key. Only the login goes.
    - CONDA_LOCK: a channel's or package's URL in a lock. The login and a leading token go.
    - IMPORTED: a channel or index in a manifest that we write. Logins and long tokens go.
    - SBOM: a download or repository. Its query goes, a token is masked, and an ssh user stays.
    """
    rules: tuple[_Rule, ...] = purpose.value
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def holds_credential(text: str) -> bool:
    """Whether a URL in `text` has a login or a conda token. An ssh user alone is neither."""
    return bool(re.search(r"(?i)https?://[^/]*@|://[^/]*:[^/]*@|://[^/]*/t/[\w-]{20,}/", text))
