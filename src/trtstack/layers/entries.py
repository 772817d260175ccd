"""The files of a layer, with nothing of the host in them."""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from trtstack.layers.readers.member import Member

FILE, PROGRAM, FOLDER = 0o644, 0o755, 0o755


@dataclass(frozen=True)
class Entry:
    """A file if it has `content`, a symbolic link if it has `link`, and otherwise a folder."""

    path: str
    """Its path from the top of the image, with forward slashes and no leading one."""
    content: Path | bytes | None = None
    link: str | None = None
    mode: int = FOLDER
    owner: tuple[int, int] = (0, 0)

    @property
    def is_folder(self) -> bool:
        return self.content is None and self.link is None


Source = Callable[[], AbstractContextManager[Iterator[Member]]]


@dataclass(frozen=True, kw_only=True)
class Promised(Entry):
    """A file or link that is still in its archive, whose index tells how much room it needs."""

    size: int
    source: Source
    name: str
    """Its path in the archive."""

    @property
    def is_folder(self) -> bool:
        return False


class BrokenPromise(Exception):
    """An archive is not as its index says, so the layer has to be made without promises."""


def parents(path: str) -> Iterator[str]:
    while path := path.rpartition("/")[0]:
        yield path


def matching_folders(pattern: str, folders: Iterable[str]) -> list[str]:
    """The folders that a glob names. A wildcard stays within one name."""
    wanted = pattern.split("/")
    return sorted(
        folder
        for folder in set(folders)
        if len(names := folder.split("/")) == len(wanted) and all(map(fnmatchcase, names, wanted))
    )


def text_entry(path: str, text: str, mode: int = FILE) -> Entry:
    return Entry(path, text.encode(), mode=mode)


def disk_entry(source: Path, path: str) -> Entry:
    """`source` as an entry. Of its mode, only the owner's execute bit counts."""
    if source.is_symlink():
        return Entry(path, link=os.readlink(source))  # noqa: PTH115 (Path would tidy the target)
    if source.is_dir():
        return Entry(path)
    return Entry(path, source, mode=PROGRAM if source.stat().st_mode & 0o100 else FILE)


def tree_entries(folder: Path, at: str, skipped: Container[str] = ()) -> Iterator[Entry]:
    """Everything in `folder` but the `skipped` names, under `at`. Links are not followed."""
    for child in sorted(one for one in folder.iterdir() if one.name not in skipped):
        entry = disk_entry(child, f"{at}/{child.name}".lstrip("/"))
        yield entry
        if entry.is_folder:
            yield from tree_entries(child, entry.path, skipped)
