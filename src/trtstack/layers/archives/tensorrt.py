"""NVIDIA's TensorRT archive -> real bin, lib, include, python and data folders."""

import logging
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from trtstack.compat.versions import parts
from trtstack.errors import BadInput
from trtstack.layers.archives.unpack import rearrange
from trtstack.layers.entries import Entry
from trtstack.layers.wheels.wheel_parts import installed_entries
from trtstack.layers.workbench import Workbench
from trtstack.platforms import Platform

log = logging.getLogger(__name__)

_FOLDERS = {"bin", "cmake", "data", "doc", "include", "lib", "python", "samples", "targets"}
_WHEEL = re.compile(r"python/(tensorrt\w*)-[^-/]+-cp(\d)(\d+)-[^/]+\.whl")
_NOTICE = re.compile(r"doc/[^/]+\.txt")
_CORE = {
    "linux": re.compile(r"lib/libnvinfer\w*\.so[.\d]*"),
    "windows": re.compile(r"(bin|lib)/nvinfer\w*\.dll"),
}
_OPTIONAL = {
    "static": re.compile(r"lib/[^/]+(\.a|_static\w*\.lib)"),
    "cross-platform": re.compile(r"lib/lib[^/]+_win[^/]*"),
}


@dataclass
class Layout:
    file_name: str
    system: Platform
    python: str | None
    keep: Sequence[str]
    _pythons: set[tuple[int, int]] = field(default_factory=set)

    def entries(self, archive: Path, folder: Path) -> list[Entry]:
        entries = rearrange(archive, self.file_name, folder, self._place)
        if not any(_CORE[self.system.os].fullmatch(entry.path) for entry in entries):
            raise BadInput(
                f"{self.file_name} holds no TensorRT library for {self.system.name}",
                "Give `tensorrt` NVIDIA's tar or zip for this platform.",
            )
        if self.python and self._wanted not in self._pythons:
            self._explain_missing_wheel()
        return entries

    @property
    def _wanted(self) -> tuple[int, ...]:
        return parts(self.python or "")[:2]

    def _place(self, path: str) -> str | None:
        names = path.split("/")
        if names[0] not in _FOLDERS:
            names = names[1:]
        # bin and lib may be links into targets/<triplet>, which links back to include.
        if names[:1] == ["targets"]:
            ours = names[1:] and names[1].startswith(self.system.machine)
            names = names[2:] if ours else []
        path = "/".join(names)
        return path if names and self._wants(path, names) else None

    def _wants(self, path: str, names: list[str]) -> bool:
        if wheel := _WHEEL.fullmatch(path):
            python = int(wheel[2]), int(wheel[3])
            if wheel[1] == "tensorrt":
                self._pythons.add(python)
            return python == self._wanted
        for kind, pattern in _OPTIONAL.items():
            if pattern.fullmatch(path):
                return kind in self.keep
        if names[0] == "lib":
            return names[1:2] != ["stubs"]
        if names[0] in ("bin", "cmake", "include"):
            return True
        return names[:2] == ["data", "mnist"] or bool(_NOTICE.fullmatch(path))

    def _explain_missing_wheel(self) -> None:
        if not self._pythons and self.system.os == "windows":
            log.info("%s has no Python bindings; use trtexec or C++.", self.file_name)
            return
        offered = ", ".join(f"{major}.{minor}" for major, minor in sorted(self._pythons))
        raise BadInput(
            f"{self.file_name} has no tensorrt wheel for Python {'.'.join(map(str, self._wanted))}",
            f"Set `python` to one of {offered}." if offered else "Leave `python` out.",
        )


def bindings(entries: list[Entry], bench: Workbench, folder: Path) -> list[Entry]:
    """The full runtime's wheel among `entries`, installed. The lean ones stay in python/."""
    for entry in entries:
        wheel = _WHEEL.search(entry.path)
        if wheel and wheel[1] == "tensorrt" and isinstance(entry.content, Path):
            named = folder / entry.path.rpartition("/")[2]
            shutil.copyfile(entry.content, named)
            (folder / "bindings").mkdir()
            return installed_entries([named], bench, folder / "bindings")
    return []


def is_for_compilers(path: str) -> bool:
    """For a path under <root>."""
    return bool(re.fullmatch(r"tensorrt/((include|cmake)(/.*)?|lib/[^/]+\.(a|lib))", path))
