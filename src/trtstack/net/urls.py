"""Comparing URLs by prefix."""

import posixpath
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import SplitResult, unquote

CONDA_ALIAS = "${CONDA_CHANNEL_ALIAS}"
_DEFAULT_PORTS = {"http": 80, "https": 443, "ssh": 22}


def _split(url: str) -> SplitResult:
    """Split a URL. Unlike urlsplit, it takes a malformed one, which then gets a clear error."""
    scheme, _, rest = url.partition("#")[0].partition(":")
    rest, _, query = rest.partition("?")
    host = rest[2:].partition("/")[0] if rest.startswith("//") else ""
    return SplitResult(scheme.lower(), host, rest.removeprefix(f"//{host}"), query, "")


def is_http(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def local_path(url: str) -> Path:
    """The file that a path or a file: URL names."""
    if not url.lower().startswith("file:"):
        return Path(url)
    from urllib.request import url2pathname  # noqa: PLC0415 (ssl)

    parts = _split(url)
    share = f"//{parts.netloc}" if parts.netloc not in ("", "localhost") else ""
    return Path(url2pathname(share + parts.path))


def origin(url: str) -> str:
    """Scheme, host and port, in one spelling."""
    parts = _split(url)
    host = parts.netloc.rpartition("@")[2].lower()
    return f"{parts.scheme}://{host.removesuffix(f':{_DEFAULT_PORTS.get(parts.scheme)}')}"


def _canonical(url: str) -> str:
    if not is_http(url):
        return url
    parts = _split(url)
    return origin(url) + parts.path + (f"?{parts.query}" if parts.query else "")


def remainder(url: str, prefix: str) -> str | None:
    """What follows `prefix` in `url`: nothing, or a slash and more. None if it is not under it.

    A prefix ends at a path boundary, so `https://a.example/x` covers neither `https://a.example/xy`
    nor `https://a.example.net/`, nor a path that climbs out again.
    """
    url, prefix = _canonical(url), _canonical(prefix).rstrip("/")
    rest = url[len(prefix) :]
    if not url.startswith(prefix) or rest[:1] not in ("", "/", "?"):
        return None
    inner = posixpath.normpath("." + unquote(rest.partition("?")[0]).replace("\\", "/"))
    climbs = inner.split("/")[0] == ".."
    return None if climbs else rest


def covering(url: str, prefixes: Iterable[str]) -> list[str]:
    """The prefixes that `url` is under, the longest first."""
    found = [prefix for prefix in prefixes if remainder(url, prefix) is not None]
    return sorted(found, key=lambda prefix: len(remainder(url, prefix) or ""))


def join(place: str, rest: str) -> str:
    """Put `rest`, from `remainder`, under a URL or a folder."""
    if "://" in place or "@" in place:
        return place.rstrip("/") + rest
    return place.rstrip("/\\") + unquote(rest.partition("?")[0])
