"""Files on this machine that a manifest names. A lock holds their hashes, never their places."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from trtstack.errors import BadInput
from trtstack.files import input_key, sha256_file
from trtstack.lock.model import Lock
from trtstack.manifest.model import Archive, Component, Target, TensorRT

_HASH_ONCE_ABOVE = 32 << 20


def is_remote(place: str | None) -> bool:
    """Whether this is an address and not a path. The manifest makes every path absolute."""
    return place is not None and not Path(place).is_absolute()


def describe(place: str) -> str:
    return place if is_remote(place) else f"file {Path(place).name}"


def given_archives(target: Target) -> dict[str, Archive | Component | TensorRT]:
    """The manifest's entries that have a `url`, by the names of their pins."""
    components = {"cuda": target.cuda, "cudnn": target.cudnn, "tensorrt": target.tensorrt}
    given = {name: entry for name, entry in components.items() if entry and entry.url}
    return {**given, **{archive.name: archive for archive in target.archives}}


def file_hash(path: Path) -> str:
    """Hash a file. A large one is read once, and then known by its `stat`."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file", "Correct its path in the manifest.")
    stat = path.stat()
    if stat.st_size <= _HASH_ONCE_ABOVE:
        return sha256_file(path)
    from trtstack.store.store import Store  # noqa: PLC0415 (`lock --check` seldom needs it)

    key = input_key("hash", str(path), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
    with Store.open() as store:
        noted = store.remember(key, lambda out: out.write(sha256_file(path).encode()))
        return noted.path.read_text("ascii")


def changed_files(lock: Lock, target: Target) -> Iterator[str]:
    """Name each local file whose bytes are not those in a lock that `locate` has been through.

    A file that is absent has not changed: the store or a bundle may still hold it.
    """
    hashed = {name for name, entry in given_archives(target).items() if entry.sha256}
    files = [(pin.url, pin.sha256) for pin in lock.archives if pin.name not in hashed]
    for place, sha256 in [*files, *((wheel.path, wheel.sha256) for wheel in lock.wheels)]:
        path = Path(place or "")
        if path.is_absolute() and path.is_file() and file_hash(path) != sha256:
            yield f"{path.name} has changed"


def make_portable(lock: Lock, workspace: Path) -> Lock:
    """Make local paths relative to the workspace, for writing. One elsewhere is left out."""

    def relative(place: str | None) -> str | None:
        if place is None or is_remote(place):
            return place
        path = Path(place)
        return path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else None

    return replace(
        lock,
        archives=tuple(replace(pin, url=relative(pin.url)) for pin in lock.archives),
        wheels=tuple(replace(wheel, path=relative(wheel.path)) for wheel in lock.wheels),
    )


def locate(lock: Lock, target: Target) -> Lock:
    """Point a lock that was read at the local files, wherever the manifest now has them."""
    given = given_archives(target).items()
    urls = {(name, Path(e.url).name): e.url for name, e in given if e.url and not is_remote(e.url)}
    paths = {entry.file.name: str(entry.file) for entry in target.pip if entry.file}
    return replace(
        lock,
        archives=tuple(
            replace(pin, url=urls.get((pin.name, pin.file), pin.url)) for pin in lock.archives
        ),
        wheels=tuple(replace(w, path=paths.get(w.file, w.path)) for w in lock.wheels),
    )
