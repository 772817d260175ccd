"""A project's files on a wheel index (PEP 503 and PEP 691), or in pip's `find-links`."""

import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from trtstack.files import decode_text
from trtstack.net import urls
from trtstack.net.errors import MissingInput, Refused
from trtstack.net.network import Network

_ACCEPT = "application/vnd.pypi.simple.v1+json, text/html;q=0.1"
_PAGE_LIMIT = 128 << 20


class _Link(NamedTuple):
    url: str
    yanked: bool = False

    @property
    def file(self) -> str:
        return unquote(urlsplit(self.url).path.rpartition("/")[2])


class _Anchors(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.links: list[_Link] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (href := dict(attrs).get("href")):
            self.links.append(_Link(href, "data-yanked" in dict(attrs)))


def _project_pages(network: Network, project: str, index: str | None) -> list[str]:
    indexes = network.index_addresses(index) + (
        network.tools.extra_indexes if index is None else []
    )
    return [urls.join(url, f"/{re.sub(r'[-_.]+', '-', project).lower()}/") for url in indexes]


def pages(network: Network, project: str, index: str | None, file: str) -> Iterator[str]:
    """The pages and folders on which to look for a file, in order."""
    links = network.tools.find_links if index is None else []
    folders = [link for link in links if not urls.is_http(link)]
    yield from (folder for folder in folders if (urls.local_path(folder) / file).exists())
    yield from _project_pages(network, project, index)
    yield from filter(urls.is_http, links)


def file_names(network: Network, project: str, index: str | None) -> list[str]:
    """What the first place that knows the project lists, less what is yanked."""
    _, links = network.try_in_turn(
        MissingInput(f"{project} (its list of files)"),
        _project_pages(network, project, index),
        lambda page: _read(network, page),
    )
    return [link.file for link in links if not link.yanked]


def locate(network: Network, page: str, file: str) -> str:
    """The address of `file`, from a page of links or a folder."""
    if (page, file) not in network.located:
        base, links = _read(network, page)
        link = next((link for link in links if link.file == file), None)
        if link is None:
            raise Refused("the index does not list this file", 404)
        network.located[page, file] = _with_login_of(page, urldefrag(urljoin(base, link.url)).url)
    return network.located[page, file]


def _read(network: Network, page: str) -> tuple[str, list[_Link]]:
    """The links, and the URL to which they are relative."""
    if urls.is_http(page):
        return network.web.retry(lambda: _fetch(network, page))
    folder = urls.local_path(page).absolute()
    if not folder.is_dir():
        raise Refused("no such folder", 404, "Check the path.")
    links = [_Link(file.as_uri()) for file in folder.iterdir()]
    if (listing := folder / "index.html").exists():
        links += _Anchors(decode_text(listing.read_bytes())).links
    return listing.as_uri(), links


def _fetch(network: Network, page: str) -> tuple[str, list[_Link]]:
    headers = {"Accept": _ACCEPT, "Accept-Encoding": "gzip"}
    with network.web.request("GET", page, headers) as response:
        body = network.web.read(response, _PAGE_LIMIT)
    if "json" not in response.headers.get("Content-Type", ""):
        links = _Anchors(decode_text(body)).links
    else:
        try:
            links = [_Link(str(f["url"]), bool(f.get("yanked"))) for f in json.loads(body)["files"]]
        except (ValueError, KeyError, TypeError):
            raise Refused("the answer is not a wheel index's page") from None
    # A server's page may not send us to this machine's files.
    remote = [link for link in links if urls.is_http(link.url) or not urlsplit(link.url).scheme]
    return str(response.url), remote


def _with_login_of(page: str, link: str) -> str:
    """Give a link the login in its page's URL if both are on one host, as pip does."""
    if not urls.is_http(page) or urls.origin(link) != urls.origin(page):
        return link
    return urlsplit(link)._replace(netloc=urlsplit(page).netloc).geturl()
