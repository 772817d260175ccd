"""Downloads into blobs: each once, several at a time, from the first place that has it."""

import hashlib
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from trtstack import progress
from trtstack.files import input_key
from trtstack.net import urls, wheel_index
from trtstack.net.errors import Interrupted, Missing, MissingInput, Refused, error_for
from trtstack.net.network import Network
from trtstack.pool import Pool
from trtstack.store.blobs import Blobs
from trtstack.store.disk import Disk
from trtstack.store.model import Blob, Download

if TYPE_CHECKING:
    import httpx

T = TypeVar("T")
Opener = Callable[[Mapping[str, str]], AbstractContextManager["httpx.Response"]]
"""Sends the GET, with these headers added."""

_WORKERS = 6
_BULK = 512 << 10
_QUIET_BELOW = 1 << 20
_LOGIN_FIX = "Log in and download it in a browser, then pass it to `trtstack fetch --file`."


def by_hand_key(file: str) -> str:
    return input_key("by hand", file)


def _pending_key(download: Download) -> str:
    return input_key("download", download.url, download.project, download.file)


def hash_mismatch(found: str) -> Refused:
    return Refused(
        f"hash mismatch: the file there has sha256 {found}",
        fix="If the file was changed on purpose, update its sha256 and lock again.",
    )


def describe_input(download: Download) -> MissingInput:
    return MissingInput(
        f"{download.file} (sha256 {download.sha256 or 'pending'})",
        f"get the file, then run `trtstack fetch --file {download.file}`",
    )


def try_sources(network: Network, download: Download, attempt: Callable[[str], T]) -> T:
    """Try `attempt` on each URL or path of a download. Raises Missing if all refuse."""
    wanted = describe_input(download)

    def at_url(place: str) -> T:
        at_vendor = download.login and place == download.url and urls.is_http(place)
        if at_vendor and (network.offline or not network.credentials.find(place)):
            raise Refused("the vendor wants a login, so it was not tried", fix=_LOGIN_FIX)
        return attempt(place)

    def at_index(page: str) -> T:
        *mirrors, link = network.addresses(wheel_index.locate(network, page, download.file))
        for mirror in mirrors:
            try:
                return attempt(mirror)
            except Refused as error:
                wanted.tried.append((mirror, error))
        return attempt(link)

    if download.login and not download.url:
        wanted.tried.append(("its vendor", Refused("wants a login", fix=_LOGIN_FIX)))
    if download.url:
        return network.try_in_turn(wanted, network.addresses(download.url), at_url)
    if download.project is None:
        raise Missing([wanted])
    pages = wheel_index.pages(network, download.project, download.index, download.file)
    return network.try_in_turn(wanted, pages, at_index)


class Downloads:
    def __init__(self, disk: Disk, blobs: Blobs, network: Network) -> None:
        self._disk = disk
        self._blobs = blobs
        self._network = network
        self._pool = Pool(_WORKERS)
        self._started: set[Download] = set()
        self._failed: dict[Download, Exception] = {}
        self._fetched: set[str] = set()

    def find(self, download: Download) -> Blob | None:
        """The blob, if no fetching is needed. With no hash, that is by name or by URL."""
        if download.sha256:
            return self._blobs.find(download.sha256)
        url = download.url
        if url and "://" not in url and Path(url).is_file():
            return None
        by_hand = self._blobs.recall(by_hand_key(download.file))
        return by_hand or self._blobs.recall(_pending_key(download))

    def get(self, download: Download, fresh: bool = False) -> Blob:
        blob = self._get(download, fresh and not download.sha256 and not download.login)
        if blob.sha256 in self._fetched:
            self._fetched.discard(blob.sha256)
            return replace(blob, cached=False)
        return blob

    def _get(self, download: Download, fresh: bool = False, background: bool = False) -> Blob:
        if background and self._network.closed.is_set():
            raise Refused("the task ended")
        if not fresh and (blob := self.find(download)):
            return blob
        name = download.sha256 or _pending_key(download)
        with self._disk.locked(f"download-{name}"):
            if not fresh and (blob := self.find(download)):
                return blob
            if download in self._failed:
                raise self._failed[download] if background else self._failed.pop(download)
            try:
                blob = try_sources(self._network, download, lambda at: self._take(download, at))
            except Exception as error:
                if background:
                    self._failed[download] = error
                raise
            if not download.sha256:
                self._blobs.point(_pending_key(download), blob)
            self._fetched.add(blob.sha256)
            return blob

    def _take(self, download: Download, place: str) -> Blob:
        if urls.is_http(place):
            web = self._network.web
            with self.transfer(download, lambda more: web.request("GET", place, more)) as done:
                return self._blobs.adopt(*done)
        try:
            source = urls.local_path(place).open("rb")
        except OSError as error:
            raise Refused(str(error.strerror), fix="Check the path.") from None
        with source:
            blob = self._blobs.write_copy(source)
        if download.sha256 not in (None, blob.sha256):
            raise hash_mismatch(blob.sha256)
        return blob

    @contextmanager
    def transfer(self, download: Download, open_url: Opener) -> Iterator[tuple[Path, str]]:
        """Yield the checked file and its sha256. The caller excludes others from this download."""
        item = f"partial/{download.sha256 or _pending_key(download)}"
        self._disk.use(item)
        file = self._disk.root / item
        with _track(download) as update:
            sha256 = _Transfer(self._network, download, file, update).run(open_url)
        yield file, sha256
        file.unlink(missing_ok=True)

    def start(self, downloads: list[Download]) -> None:
        for download in dict.fromkeys(downloads):
            if download not in self._started and not self.find(download):
                self._started.add(download)
                self._pool.submit(partial(self._get, download, background=True))

    def fetch(self, downloads: list[Download]) -> list[Blob]:
        self.start(downloads)
        blobs: dict[Download, Blob] = {}
        inputs: list[MissingInput] = []
        for download in dict.fromkeys(downloads):
            try:
                blobs[download] = self.get(download)
            except Missing as error:
                inputs += error.inputs
        if inputs:
            raise Missing(inputs)
        return [blobs[download] for download in downloads]


@contextmanager
def _track(download: Download) -> Iterator[progress.Update]:
    """Show progress from the first byte on, and none for a small file."""
    with ExitStack() as stack:
        shown: list[progress.Update] = []

        def update(done: int, total: int | None) -> None:
            if not shown and max(done, total or 0) >= _QUIET_BELOW:
                shown.append(stack.enter_context(progress.track(f"fetch {download.file}")))
            if shown:
                shown[0](done, total)

        yield update


class _Transfer:
    """Fetches one URL into `partial`, resuming what an earlier place or run left there."""

    def __init__(
        self, network: Network, download: Download, partial: Path, update: progress.Update
    ) -> None:
        self._web = network.web
        self._download = download
        self._partial = partial
        self._update = update
        self._validator: str | None = None
        self._digest = hashlib.sha256()
        self._size = self._furthest = 0
        if download.sha256 and partial.exists():
            with partial.open("rb") as stream:
                self._digest = hashlib.file_digest(stream, "sha256")
                self._size = stream.tell()

    def run(self, open_url: Opener) -> str:
        """Return the sha256 of the complete file, which is the expected one if there is one."""
        expected = self._download.sha256
        if self._size and self._digest.hexdigest() == expected:
            return expected
        # The second round is for a bad start left by another run, or a passing corruption.
        for _ in range(2):
            self._web.retry(lambda: self._attempt(open_url))
            found = self._digest.hexdigest()
            if expected in (None, found):
                return found
            self._restart()
        raise hash_mismatch(found)

    def _restart(self) -> None:
        self._partial.unlink(missing_ok=True)
        self._digest, self._size = hashlib.sha256(), 0

    def _attempt(self, open_url: Opener) -> None:
        headers = {}
        # With no hash to check at the end, only the server can say that the file is the same.
        if self._size and (self._download.sha256 or self._validator):
            headers["Range"] = f"bytes={self._size}-"
            if not self._download.sha256 and self._validator:
                headers["If-Range"] = self._validator
        try:
            with open_url(headers) as response:
                self._receive(response)
        except Interrupted as error:
            error.advanced = self._size > self._furthest
            self._furthest = max(self._furthest, self._size)
            raise

    def _receive(self, response: "httpx.Response") -> None:
        status = response.status_code
        start = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
        if status == 416 or (status == 206 and (not start or int(start[1]) != self._size)):
            self._restart()
            raise Interrupted("the server sent another range than was asked for", wait=0)
        if status not in (200, 206):
            raise error_for(response)
        if status == 200:
            self._refuse_web_page(response)
            self._restart()
            self._validator = response.headers.get("ETag") or response.headers.get("Last-Modified")
        length = response.headers.get("Content-Length", "")
        total = self._size + int(length) if length.isdigit() else self._download.size
        _read_in_bulk(response)
        with self._partial.open("ab") as out:
            # Raw, since some servers label a .tar.gz as gzip-encoded.
            for chunk in response.iter_raw():
                out.write(chunk)
                self._digest.update(chunk)
                self._size += len(chunk)
                self._update(self._size, total)

    def _refuse_web_page(self, response: "httpx.Response") -> None:
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if is_page and not self._download.sha256 and not self._download.file.endswith(".html"):
            raise Refused("the server sent a web page, perhaps a login form, and not the file")


def _read_in_bulk(response: "httpx.Response") -> None:
    """Enlarge the reads of httpcore's stream, whose 64 KiB make a fast download wait for the GIL.

    TLS gives one small record a read whatever is asked, so there a larger buffer only costs.
    """
    stream = response.extensions.get("network_stream")
    if stream and not stream.get_extra_info("ssl_object"):
        stream.read = lambda _size, timeout=None: type(stream).read(stream, _BULK, timeout)
