"""An image's files, read in place from its uncompressed layers."""

import posixpath
import tarfile
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from trtstack.doctor.filesystem import Extent, Files
from trtstack.errors import Failed
from trtstack.oci.overlay import MOST_LINKS, OPAQUE, WHITEOUT
from trtstack.oci.tar_index import Member, members

_Folder: TypeAlias = "dict[str, _Node]"
_Node: TypeAlias = "_Folder | Extent | str"
"""A folder, a file, or a symbolic link's target."""

_WINDOWS_TOPS = ("Files", "Hives", "UtilityVM")


def _without_wrapper(listed: list[Member]) -> list[Member]:
    """A Windows layer has the drive's files under Files, beside the registry's."""
    if not all(member.name.partition("/")[0] in _WINDOWS_TOPS for member in listed):
        return listed
    return [
        member._replace(
            name=member.name.removeprefix("Files"), link=member.link.removeprefix("Files")
        )
        for member in listed
        if member.name.startswith("Files/")
    ]


class Layered(Files):
    def __init__(self, layers: Iterable[Path]) -> None:
        super().__init__()
        self._top: _Folder = {}
        for layer in layers:
            try:
                self._apply(layer, _without_wrapper(list(members(layer))))
            except ValueError as error:
                fix = "Remove that file and build again."
                raise Failed(f"the layer {layer} cannot be read: {error}", fix) from None

    def _apply(self, layer: Path, listed: Iterable[Member]) -> None:
        named = [
            (*posixpath.split(posixpath.normpath("/" + m.name.lstrip("/"))), m) for m in listed
        ]
        # A whiteout hides only what lower layers hold, wherever it stands in its own.
        for parent, name, _ in named:
            if name == OPAQUE:
                self._folder(parent).clear()
            elif name.startswith(WHITEOUT):
                self._folder(parent).pop(name.removeprefix(WHITEOUT), None)
        folder, at = self._top, "/"
        for parent, name, member in named:
            if not name or name.startswith(WHITEOUT):
                continue
            if parent != at:
                folder, at = self._folder(parent), parent
            if member.kind == tarfile.DIRTYPE:
                if not isinstance(folder.get(name), dict):
                    folder[name] = {}
            elif member.kind == tarfile.SYMTYPE:
                folder[name] = member.link
            elif member.kind == tarfile.LNKTYPE and (linked := self.extent(member.link)):
                folder[name] = linked
            elif member.kind in tarfile.REGULAR_TYPES:
                folder[name] = Extent(layer, member.start, member.size)

    def _folder(self, path: str) -> _Folder:
        """The folder at `path`, made if a layer names only what is in it."""
        if isinstance(node := self._follow(path)[1], dict):
            return node
        parent, name = posixpath.split(path)
        made: _Folder = {}
        self._folder(parent)[name] = made
        return made

    def _follow(self, path: str) -> "tuple[list[str], _Node | None]":
        ahead = path.split("/")[::-1]
        names: list[str] = []
        nodes: list[_Node] = [self._top]
        links = 0
        while ahead:
            name, here = ahead.pop(), nodes[-1]
            if not isinstance(here, dict):
                return names, None
            if name == ".." and names:
                del names[-1], nodes[-1]
            if name in ("", ".", ".."):
                continue
            node = here.get(name)
            if node is None or links > MOST_LINKS:
                return names, None
            if isinstance(node, str):
                links += 1
                ahead += node.split("/")[::-1]
                if node.startswith("/"):
                    del names[:], nodes[1:]
            else:
                names.append(name)
                nodes.append(node)
        return names, nodes[-1]

    def real(self, path: str) -> str | None:
        names, node = self._follow(path)
        return None if node is None else "/" + "/".join(names)

    def is_folder(self, path: str) -> bool:
        return isinstance(self._follow(path)[1], dict)

    def names(self, folder: str) -> list[str]:
        node = self._follow(folder)[1]
        return sorted(node) if isinstance(node, dict) else []

    def extent(self, path: str) -> Extent | None:
        node = self._follow(path)[1]
        return node if isinstance(node, Extent) else None
