"""The places that may have a download."""

from collections.abc import Callable
from typing import TypeVar

from trtstack.net import urls, wheel_index
from trtstack.net.errors import Refused
from trtstack.net.missing import Lack, Missing
from trtstack.net.network import Network
from trtstack.store.model import Download

T = TypeVar("T")
_LOGIN_FIX = "Log in and download it in a browser, then pass it to `trtstack fetch --file`."


def mismatch(found: str) -> Refused:
    return Refused(
        f"hash mismatch: the file there has sha256 {found}",
        fix="If the file was changed on purpose, update its sha256 and lock again.",
    )


def lack_of(download: Download) -> Lack:
    return Lack(
        f"{download.file} (sha256 {download.sha256 or 'pending'})",
        f"get the file, then run `trtstack fetch --file {download.file}`",
    )


def first_source(network: Network, download: Download, attempt: Callable[[str], T]) -> T:
    """Try `attempt` on each URL or path of a download. Raises Missing if all refuse."""
    lack = lack_of(download)

    def at_url(place: str) -> T:
        at_vendor = download.login and place == download.url and urls.is_http(place)
        if at_vendor and (network.offline or not network.credentials.find(place)):
            raise Refused("the vendor wants a login, so it was not tried", fix=_LOGIN_FIX)
        return attempt(place)

    def at_index(page: str) -> T:
        *mirrors, link = network.places(wheel_index.locate(network, page, download.file))
        for mirror in mirrors:
            try:
                return attempt(mirror)
            except Refused as error:
                lack.tried.append((mirror, error))
        return attempt(link)

    if download.login and not download.url:
        lack.tried.append(("its vendor", Refused("wants a login", fix=_LOGIN_FIX)))
    if download.url:
        return lack.first_of(network, network.places(download.url), at_url)
    if download.project is None:
        raise Missing([lack])
    pages = wheel_index.pages(network, download.project, download.index, download.file)
    return lack.first_of(network, pages, at_index)
