"""One URL into one file: resumed where it broke off, and hashed on the way."""

import hashlib
import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

import httpx

from trtstack.net.errors import Interrupted, Refused
from trtstack.net.web import Web, refusal
from trtstack.progress import Update
from trtstack.store.model import Download
from trtstack.store.origins import mismatch

Opener = Callable[[Mapping[str, str]], AbstractContextManager[httpx.Response]]
"""Sends the GET, with these headers added."""


_BULK = 512 << 10


def _read_in_bulk(response: httpx.Response) -> None:
    """At httpx's fixed 64 KiB a read, a download from a nearby mirror mostly waits for the GIL.

    TLS gives one small record a read whatever is asked, so there a larger buffer only costs.
    """
    stream = response.extensions.get("network_stream")
    if stream and not stream.get_extra_info("ssl_object"):
        stream.read = lambda _size, timeout=None: type(stream).read(stream, _BULK, timeout)


class Transfer:
    """Fills `partial`, which may hold the start of the file from an earlier place or run."""

    def __init__(self, web: Web, download: Download, partial: Path, update: Update) -> None:
        self._web = web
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
            self._web.patiently(lambda: self._attempt(open_url))
            found = self._digest.hexdigest()
            if expected in (None, found):
                return found
            self._restart()
        raise mismatch(found)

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

    def _receive(self, response: httpx.Response) -> None:
        status = response.status_code
        start = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
        if status == 416 or (status == 206 and (not start or int(start[1]) != self._size)):
            self._restart()
            raise Interrupted("the server sent another range than was asked for", wait=0)
        if status not in (200, 206):
            raise refusal(response)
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

    def _refuse_web_page(self, response: httpx.Response) -> None:
        is_page = response.headers.get("Content-Type", "").startswith("text/html")
        if is_page and not self._download.sha256 and not self._download.file.endswith(".html"):
            raise Refused("the server sent a web page, perhaps a login form, and not the file")
