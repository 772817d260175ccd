"""What is already in the base, where our own files have to fit in with it."""

import posixpath
import tarfile
from pathlib import Path

from trtstack.layers import scratch
from trtstack.layers.entries import Entry
from trtstack.oci import overlay
from trtstack.oci.image import Image
from trtstack.oci.overlay import OPAQUE, WHITEOUT


class BaseFiles:
    def __init__(self, base: Image | None) -> None:
        self._members: dict[str, tuple[Path, tarfile.TarInfo]] = {}
        self._is_scratch = base is None
        for layer in base.layers if base else ():
            with tarfile.open(layer.path, "r:") as tar:
                own = {posixpath.normpath(f"/{member.name}").lstrip("/"): member for member in tar}
            for path in own:
                self._hide(*posixpath.split(path))
            self._members |= {path: (layer.path, member) for path, member in own.items()}

    def _hide(self, folder: str, name: str) -> None:
        if name.startswith(WHITEOUT):
            hidden = posixpath.join(folder, "" if name == OPAQUE else name.removeprefix(WHITEOUT))
            inside = posixpath.join(hidden, "")
            for path in [p for p in self._members if p == hidden or p.startswith(inside)]:
                del self._members[path]

    def resolve(self, path: str) -> str:
        """`path` through the base's links. A folder written over Ubuntu's /bin would hide it."""
        return overlay.resolve(path, self._link_at)

    def _link_at(self, path: str) -> str | None:
        member = self._members[path][1] if path in self._members else None
        return member.linkname if member and member.issym() else None

    def folder(self, path: str) -> Entry | None:
        """The folder with the mode and owner that it has in the base, if it is there."""
        if path in self._members:
            member = self._members[path][1]
            return Entry(path, mode=member.mode, owner=(member.uid, member.gid))
        return scratch.FOLDERS.get(path) if self._is_scratch else None

    def text(self, path: str) -> str:
        if self._is_scratch:
            return {"etc/passwd": scratch.PASSWD, "etc/group": scratch.GROUP}.get(path, "")
        if (path := self.resolve(path)) not in self._members:
            return ""
        file, member = self._members[path]
        with file.open("rb") as tar:
            tar.seek(member.offset_data)
            return tar.read(member.size).decode(errors="replace")
