"""Atomic writes, hashes, and the text of a user's file."""

import hashlib
import json
import shutil
import stat
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from trtstack.errors import BadInput

CHUNK = 1 << 20
MTIME = 946684800
"""The time of all that we pack: 2000-01-01. Zip files, and so wheels, hold none before 1980."""


def decode_text(raw: bytes, errors: str = "replace") -> str:
    """Decode a user's file: UTF-8, UTF-16 or UTF-32, with or without a BOM.

    Bytes of a legacy code page become U+FFFD, unless `errors` keeps them.
    """
    return raw.decode(json.detect_encoding(raw), errors)


def _beside(path: Path) -> Path:
    """A free name for a draft of `path`, in its folder, which is made if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a free name, whose file replaces `path` only if the block ends well."""
    draft = _beside(path)
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, content: str | bytes) -> None:
    """Replace `path` atomically. Text is written as UTF-8, with its line ends as given."""
    with atomic_path(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def atomic_folder(path: Path, marker: str) -> Iterator[Path]:
    """Yield an empty folder that replaces `path` only if the block ends well.

    A folder with anything in it is replaced only if it holds `marker`, which shows that it is an
    earlier output of the same kind.
    """
    path = path.resolve()
    if path.exists() and not (path / marker).exists() and (path.is_file() or any(path.iterdir())):
        raise BadInput(f"{path} exists and holds other files", "Name a new or empty folder.")
    draft, old = _beside(path), _beside(path)
    draft.mkdir()
    try:
        yield draft
        if path.exists():
            path.rename(old)
        draft.rename(path)
    finally:
        remove_tree(draft)
        if path.exists():
            remove_tree(old)


def remove_tree(path: Path) -> None:
    """Remove a folder if it exists, read-only files and folders included."""

    def retry(_function: Callable[..., object], name: str, _error: object) -> None:
        stuck = Path(name)
        if not stuck.is_symlink() and not stuck.exists():
            return
        stuck.parent.chmod(stat.S_IRWXU)
        if stuck.is_symlink():
            stuck.unlink()
            return
        stuck.chmod(stat.S_IRWXU)
        if stuck.is_dir():
            shutil.rmtree(stuck, ignore_errors=True)
        else:
            stuck.unlink()

    if path.exists():
        shutil.rmtree(path, onerror=retry)


def sha256_file(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def canonical_json(value: object) -> bytes:
    """The one spelling of `value`, for hashing and for files that go into an image."""
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


def input_key(*inputs: object) -> str:
    """The hash under which the result of a step with these inputs is kept."""
    return hashlib.sha256(canonical_json(inputs)).hexdigest()
