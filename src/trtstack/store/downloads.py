"""Downloads into blobs: each once, several at a time."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from trtstack import progress
from trtstack.files import input_key
from trtstack.net import urls
from trtstack.net.errors import Refused
from trtstack.net.missing import Lack, Missing
from trtstack.net.network import Network
from trtstack.pool import Pool
from trtstack.store.blobs import Blobs
from trtstack.store.disk import Disk
from trtstack.store.model import Blob, Download
from trtstack.store.origins import first_source, mismatch

if TYPE_CHECKING:
    from trtstack.store.transfer import Opener

_WORKERS = 6
_QUIET_BELOW = 1 << 20


def by_hand_key(file: str) -> str:
    return input_key("by hand", file)


def _pending_key(download: Download) -> str:
    return input_key("download", download.url, download.project, download.file)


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
            return Blob(blob.sha256, blob.size, blob.path, cached=False)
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
                blob = first_source(self._network, download, lambda at: self._take(download, at))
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
            raise mismatch(blob.sha256)
        return blob

    @contextmanager
    def transfer(self, download: Download, open_url: "Opener") -> Iterator[tuple[Path, str]]:
        """Yield the checked file and its sha256. The caller excludes others from this download."""
        from trtstack.store.transfer import Transfer

        item = f"partial/{download.sha256 or _pending_key(download)}"
        self._disk.use(item)
        file = self._disk.root / item
        with _tracked(download) as update:
            sha256 = Transfer(self._network.web, download, file, update).run(open_url)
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
        lacks: list[Lack] = []
        for download in dict.fromkeys(downloads):
            try:
                blobs[download] = self.get(download)
            except Missing as error:
                lacks += error.lacks
        if lacks:
            raise Missing(lacks)
        return [blobs[download] for download in downloads]


@contextmanager
def _tracked(download: Download) -> Iterator[progress.Update]:
    """Progress from the first byte on, and none for a small file."""
    with ExitStack() as stack:
        shown: list[progress.Update] = []

        def update(done: int, total: int | None) -> None:
            if not shown and max(done, total or 0) >= _QUIET_BELOW:
                shown.append(stack.enter_context(progress.track(f"fetch {download.file}")))
            if shown:
                shown[0](done, total)

        yield update
