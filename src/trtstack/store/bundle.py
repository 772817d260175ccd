"""Blobs and keys of a store as one file: a zstd-compressed tar that starts with its contents."""

import io
import tarfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import zstandard
from pydantic import BaseModel, Field

from trtstack import progress, versioned_json
from trtstack.errors import BadInput
from trtstack.files import CHUNK, MTIME, atomic_file
from trtstack.store import inventory
from trtstack.store.blobs import SHA256
from trtstack.store.store import Store

FORMAT = 1
_CONTENTS = "trtstack-bundle.json"
_CONTENTS_LIMIT = 16 << 20
_COPY_AGAIN = "Copy it again."

Sha256 = Annotated[str, Field(pattern=f"^{SHA256.pattern}$")]


class File(BaseModel):
    name: str | None
    size: int


class Contents(BaseModel):
    format: int = FORMAT
    trtstack: str
    stack: str
    target: str
    files: dict[Sha256, File]
    keys: dict[Sha256, Sha256]
    """What has no hash in the lock, such as a commit's snapshot, is found by its key."""

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files.values())


def require_replaceable(path: Path) -> None:
    try:
        if path.exists() and not (path.is_file() and path.stat().st_size == 0):
            with _opened(path):
                pass
    except BadInput:
        raise BadInput(f"{path} exists and is not an earlier bundle", "Name a new file.") from None


def write(path: Path, contents: Contents, reference: Mapping[str, bytes], store: Store) -> None:
    """`reference` is for people: it goes under reference/, and loading leaves it alone."""
    texts = {_CONTENTS: contents.model_dump_json(indent=1).encode()}
    texts |= {f"reference/{name}": text for name, text in reference.items()}
    compressor = zstandard.ZstdCompressor(threads=2, write_checksum=True)
    with (
        atomic_file(path) as out,
        compressor.stream_writer(out, closefd=False) as packed,
        tarfile.open(fileobj=packed, mode="w|", bufsize=1 << 16) as tar,
        progress.track(f"writing {path.name}") as update,
    ):
        for name, text in texts.items():
            tar.addfile(_header(name, len(text)), io.BytesIO(text))
        done = 0
        for sha256, file in contents.files.items():
            with store.blobs.path(sha256).open("rb") as stream:
                tar.addfile(_header(f"blobs/{sha256}", file.size), stream)
            update(done := done + file.size, contents.size)


def _header(name: str, size: int) -> tarfile.TarInfo:
    header = tarfile.TarInfo(name)
    header.size, header.mtime = size, MTIME
    return header


def load(path: Path, store: Store) -> Contents:
    """Each file is checked against its hash on the way in, and the keys are set last."""
    with _opened(path) as (contents, tar), progress.track(f"loading {path.name}") as update:
        absent, done = set(contents.files), 0
        while member := tar.next():
            sha256 = member.name.removeprefix("blobs/")
            if sha256 in absent and member.isfile() and (stream := tar.extractfile(member)):
                done += inventory.restore_blob(store, sha256, stream).size
                absent.remove(sha256)
                update(done, contents.size)
        if absent:
            raise _damaged(path, f"it lacks {len(absent)} of the files that it lists")
        while tar.fileobj.read(CHUNK):  # zstd's checksum, which covers the keys, comes last.
            pass
    inventory.restore_keys(store, contents.keys)
    return contents


def _damaged(path: Path, cause: str) -> BadInput:
    return BadInput(f"{path} is damaged or cut short: {cause}", _COPY_AGAIN)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Contents, tarfile.TarFile]]:
    foreign = BadInput(f"{path} is not a bundle", "Name a file from `trtstack bundle --out`.")
    if not path.exists():
        raise BadInput(f"{path} does not exist", foreign.fix)
    if path.is_dir():
        raise foreign
    with path.open("rb") as stream:
        if not stream.peek().startswith(zstandard.FRAME_HEADER):
            raise foreign
        unpacked = zstandard.ZstdDecompressor().stream_reader(stream)
        try:
            with tarfile.open(fileobj=unpacked, mode="r|", bufsize=1 << 16) as tar:
                first = tar.next()
                listing = first and first.name == _CONTENTS and tar.extractfile(first)
                if not listing:
                    raise foreign
                name, text = f"{_CONTENTS} in {path}", listing.read(_CONTENTS_LIMIT)
                yield versioned_json.parse(text, name, Contents, FORMAT, _COPY_AGAIN), tar
        except (tarfile.TarError, zstandard.ZstdError) as error:
            raise _damaged(path, str(error)) from None
