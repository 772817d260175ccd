"""Images' names, and where this site finds their repositories."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from trtstack.errors import BadInput
from trtstack.net import urls
from trtstack.net.network import Network
from trtstack.redaction import Purpose, redact

HUB = "docker.io"
HUB_API = "registry-1.docker.io"
HUB_NAMES = (HUB, HUB_API, "index.docker.io")
_REFERENCE = re.compile(
    r"(?:(?P<scheme>https?)://)?"
    r"(?:(?P<host>(?:localhost|[\w-]+(?:\.[\w-]+)+|\[[0-9a-f:]+\]|[\w-]+(?=:\d+/))(?::\d{1,5})?)/)?"
    r"(?P<name>[a-z0-9][a-z0-9._-]*(?:/[a-z0-9][a-z0-9._-]*)*)"
    r"(?::(?P<tag>\w[\w.-]{0,127}))?(?:@(?P<digest>sha256:[0-9a-f]{64}))?",
    re.ASCII,
)


@dataclass(frozen=True)
class Reference:
    url: str
    """The repository, as in https://docker.io/library/ubuntu."""
    tag: str
    digest: str | None


def parse(text: str) -> Reference:
    found = _REFERENCE.fullmatch(text)
    if not found:
        raise BadInput(
            f"{redact(text, Purpose.IMAGE_NAME)!r} is not an image reference",
            "Write [HOST/]name[:TAG], with the name in lower case.",
        )
    host, name = (found["host"] or HUB).lower(), found["name"]
    if host in HUB_NAMES:
        host, name = HUB, name if "/" in name else f"library/{name}"
    url = f"{found['scheme'] or 'https'}://{host}/{name}"
    return Reference(url, found["tag"] or "latest", found["digest"])


def is_loopback(url: str) -> bool:
    return bool(re.fullmatch(r"localhost|127(\.\d+){3}|::1", urlsplit(url).hostname or ""))


def spellings(url: str) -> list[str]:
    """The ways in which settings may name a repository's URL."""
    scheme, host, name = urlsplit(url)[:3]
    return [
        f"{each_scheme}://{each_host}{api}{name}"
        for each_scheme in (("https", "http") if is_loopback(url) else (scheme,))
        for each_host in (HUB_NAMES if host in HUB_NAMES else (host,))
        for api in ("", "/v2")
    ]


def repository_urls(network: Network, reference: Reference) -> list[str]:
    """A repository's URL on each mirror, then its own."""
    mirrors = next(filter(None, map(network.mirrors, spellings(reference.url))), [])
    plain = [re.sub(r"^(\w+://[^/]+)/v2/", r"\1/", place) for place in mirrors]
    return list(dict.fromkeys([*filter(urls.is_http, plain), reference.url]))
