"""An image's layers as one folder. Links are followed as they would be inside the image."""

import os
import posixpath
import shutil
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from trtstack.files import CHUNK, remove_tree
from trtstack.oci.image import Layer
from trtstack.oci.overlay import OPAQUE, WHITEOUT, resolve


def unpack(layers: Iterable[Layer], root: Path) -> None:
    for layer in layers:
        with tarfile.open(layer.path, "r:") as tar:
            members = tar.getmembers()
            # Whiteouts hide what lower layers hold, wherever they stand in their own.
            for member in members:
                parent, name = posixpath.split(member.name)
                if name == OPAQUE and (folder := _inside(root, parent)).is_dir():
                    for child in folder.iterdir():
                        _remove(child)
                elif name.startswith(WHITEOUT):
                    _remove(_place(root, f"{parent}/{name.removeprefix(WHITEOUT)}"))
            for member in members:
                if not posixpath.basename(member.name).startswith(WHITEOUT):
                    _write(tar, member, root)


def _inside(root: Path, path: str) -> Path:
    def link_at(inner: str) -> str | None:
        here = f"{root}/{inner}"
        return os.readlink(here) if os.path.islink(here) else None  # noqa: PTH114, PTH115 (speed)

    return root / resolve(path, link_at)


def _place(root: Path, path: str) -> Path:
    """Where `path` itself is, even if it is a link."""
    parent, name = posixpath.split(posixpath.normpath(f"/{path}"))
    return _inside(root, parent) / name


def _remove(place: Path) -> None:
    if place.is_dir() and not place.is_symlink():
        remove_tree(place)
    else:
        place.unlink(missing_ok=True)


def _write(tar: tarfile.TarFile, member: tarfile.TarInfo, root: Path) -> None:
    place = _place(root, member.name)
    if place == root:
        return
    if os.path.lexists(place):
        if member.isdir() and place.is_dir() and not place.is_symlink():
            return
        _remove(place)
    elif not place.parent.exists():
        place.parent.mkdir(parents=True)
    if member.issym():
        place.symlink_to(member.linkname)
    elif member.islnk():
        os.link(_place(root, member.linkname), place, follow_symlinks=False)
    elif member.isdir():
        place.mkdir()
        place.chmod(member.mode & 0o1777 | 0o700)
    elif member.isfile():
        content: IO[bytes] = tar.extractfile(member)  # type: ignore[assignment]
        with place.open("wb") as out:
            shutil.copyfileobj(content, out, CHUNK)
        place.chmod(member.mode & 0o777 | 0o400)
        os.utime(place, (member.mtime, member.mtime))
