"""This site's settings as variables for conda-lock, micromamba and uv, which fetch on their own."""

import re
from functools import partial
from urllib.parse import quote, urlsplit

from trtstack.net import urls
from trtstack.net.errors import MissingInput, Refused
from trtstack.net.network import Network
from trtstack.redaction import Purpose, redact

_BEARER_USER = "__token__"


def variables(network: Network, conda: bool = True, wheels: bool = True) -> dict[str, str]:
    found = transport_variables(network)
    if conda:
        found["CONDA_CHANNEL_ALIAS"] = found["MAMBA_CHANNEL_ALIAS"] = channel_alias(network)
    if wheels:
        found["UV_DEFAULT_INDEX"] = index_url(network, None)
    return found


def transport_variables(network: Network) -> dict[str, str]:
    """Proxies and CAs, as each of these programs, and git, reads them."""
    found = {
        spell(f"{scheme}_proxy"): value
        for scheme, value in network.tools.proxies.items()
        for spell in (str.lower, str.upper)
    }
    if bundle := network.ca_bundle():
        names = "SSL_CERT_FILE REQUESTS_CA_BUNDLE CONDA_SSL_VERIFY MAMBA_SSL_VERIFY GIT_SSL_CAINFO"
        found |= dict.fromkeys(names.split(), bundle)
    return found


def channel_alias(network: Network, channel: str = "conda-forge") -> str:
    """The URL under which `channel` is served, with its credential in it."""
    probe = "/noarch/repodata.json"
    places = [
        url.removesuffix(probe) for url in network.addresses(f"{urls.CONDA_ALIAS}/{channel}{probe}")
    ]
    # A mirror that serves the channel under another name cannot stand behind an alias.
    fitting = [place for place in places if re.search(rf"[/\\]{re.escape(channel)}$", place)]
    return _first_that_answers(network, fitting, probe)[: -len(channel) - 1]


def index_url(network: Network, name: str | None) -> str:
    """A wheel index's URL, with its credential in it. Keep it out of command lines and files."""
    return _first_that_answers(network, network.index_addresses(name), "/", absent_is_fine=True)


def _first_that_answers(
    network: Network, places: list[str], probe: str, absent_is_fine: bool = False
) -> str:
    """The first of `places` that answers, since a solver takes only one address."""
    for place in places[:-1]:
        try:
            if urls.is_http(place):
                network.web.probe(urls.join(place, probe))
            elif not urls.local_path(urls.join(place, probe)).exists():
                continue
            return _for_solver(network, place)
        except Refused as error:
            if absent_is_fine and error.status == 404:  # Many indexes have no front page.
                return _for_solver(network, place)
            network.warn_passed_over(place, error)
    return network.try_in_turn(
        MissingInput("a package index"), places[-1:], partial(_for_solver, network)
    )


def _for_solver(network: Network, place: str) -> str:
    if not urls.is_http(place):
        return urls.local_path(place).absolute().as_uri()
    login = None if network.offline else network.credentials.configured(place + "/")
    if login is None:
        return place  # The solvers read netrc themselves.
    parts = urlsplit(redact(place, Purpose.REQUEST))
    user, secret = quote(login.user or _BEARER_USER, safe=""), quote(login.secret, safe="")
    return parts._replace(netloc=f"{user}:{secret}@{parts.netloc}").geturl()
