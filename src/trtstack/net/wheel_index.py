"""A project's files on a wheel index (PEP 503 and PEP 691), or in pip's `find-links`."""

import json
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from trtstack.files import decode_text
from trtstack.manifest.values import pip_name
from trtstack.net import urls
from trtstack.net.errors import MissingInput, Refused
from trtstack.net.network import Network

_ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"
_PAGE_LIMIT = 128 << 20


class _Link(NamedTuple):
    url: str
    yanked: bool = False
    digest: object = None

    @property
    def sha256(self) -> str | None:
        text = str(self.digest or urldefrag(self.url).fragment.removeprefix("sha256=")).lower()
        return text if re.fullmatch("[0-9a-f]{64}", text) else None

    @property
    def file(self) -> str:
        """The name in the URL, since a plain server's listing cuts the link's text short."""
        return unquote(urlsplit(self.url).path.rpartition("/")[2])


def _project_pages(network: Network, project: str, index: str | None) -> list[str]:
    indexes = network.index_addresses(index) + (
        network.tools.extra_indexes if index is None else []
    )
    return [urls.join(url, f"/{pip_name(project)}/") for url in indexes]


def pages(network: Network, project: str, index: str | None, file: str) -> Iterator[str]:
    """The pages and folders on which to look for a file, in order."""
    links = network.tools.find_links if index is None else []
    folders = [link for link in links if not urls.is_http(link)]
    yield from (folder for folder in folders if (urls.local_path(folder) / file).exists())
    yield from _project_pages(network, project, index)
    yield from filter(urls.is_http, links)


def file_hashes(network: Network, project: str, index: str | None) -> dict[str, str | None]:
    """The files that the first place to know the project lists and has not yanked.

    Each has its sha256, if the page gives one.
    """
    links = network.try_in_turn(
        MissingInput(f"{project} (its list of files)"),
        _project_pages(network, project, index),
        lambda page: _read(network, page),
    )
    return {link.file: link.sha256 for link in links if not link.yanked}


def locate(network: Network, page: str, file: str) -> str:
    """The address of `file`, from a page of links or a folder."""
    if (page, file) not in network.located:
        link = next((link for link in _read(network, page) if link.file == file), None)
        if link is None:
            raise Refused("the index does not list this file", 404)
        network.located[page, file] = _with_login_of(page, urldefrag(link.url).url)
    return network.located[page, file]


def _read(network: Network, page: str) -> list[_Link]:
    """The links of a page or a folder."""
    if urls.is_http(page):
        return network.web.retry(lambda: _fetch(network, page))
    folder = urls.local_path(page).absolute()
    if not folder.is_dir():
        raise Refused("no such folder", 404, "Check the path.")
    links = [_Link(file.as_uri()) for file in folder.iterdir()]
    if (listing := folder / "index.html").exists():
        links += _parse(listing.read_bytes(), listing.as_uri())
    return links


def _fetch(network: Network, page: str) -> list[_Link]:
    headers = {"Accept": _ACCEPT, "Accept-Encoding": "gzip"}
    with network.web.request("GET", page, headers) as response:
        body = network.web.read(response, _PAGE_LIMIT)
    links = _parse(body, str(response.url), "json" in response.headers.get("Content-Type", ""))
    # A server's page may not send us to this machine's files.
    return [link for link in links if urls.is_http(link.url)]


def _parse(page: bytes, base: str, is_json: bool = False) -> list[_Link]:
    try:
        if is_json:  # pypi-simple would refuse a whole page over a field that we do not need.
            files = json.loads(page)["files"]
            return [
                _Link(urljoin(base, str(f["url"])), bool(f.get("yanked")), _json_hash(f))
                for f in files
            ]
        return _parse_html(decode_text(page), base)
    except (ValueError, KeyError, TypeError):
        raise Refused("the answer is not a wheel index's page") from None


def _json_hash(file: dict[str, object]) -> object:
    return hashes.get("sha256") if isinstance(hashes := file.get("hashes"), dict) else None


def _parse_html(page: str, base: str) -> list[_Link]:
    import pypi_simple  # noqa: PLC0415 (pypi_simple)

    # They warn of a newer minor version and of odd markup, which a user can do nothing about.
    warnings.filterwarnings("ignore", module=f"pypi_simple|bs4|{__name__}")
    try:
        links = pypi_simple.RepositoryPage.from_html(page, base).links
    except pypi_simple.UnsupportedRepoVersionError as error:
        raise Refused(str(error), fix="Upgrade trtstack.") from None
    return [_Link(link.url, "data-yanked" in link.attrs) for link in links]


def _with_login_of(page: str, link: str) -> str:
    """Give a link the login in its page's URL if both are on one host, as pip does."""
    if not urls.is_http(page) or urls.origin(link) != urls.origin(page):
        return link
    return urlsplit(link)._replace(netloc=urlsplit(page).netloc).geturl()
