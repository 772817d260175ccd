"""The search order of Windows for a desktop program, and of Python 3.8+ for its modules."""

import posixpath
import re
from pathlib import Path, PurePosixPath

from trtstack.doctor.libraries.names import is_part_of_windows
from trtstack.doctor.loaders.model import Load, Location
from trtstack.doctor.machine import Machine

_SYSTEM_NAMES = ("system32", "syswow64", "system")


class WindowsOrder:
    any_case = True

    def __init__(self, machine: Machine, first: str, architecture: str, for_python: bool) -> None:
        """`first` is the program, or a DLL examined without one."""
        self._machine, self._for_python = machine, for_python
        self._home = posixpath.dirname(first)
        self._in_python = first.lower().endswith(".pyd")
        self._system = system_folders(machine, self._home, architecture)

    def supplier(self, name: str) -> str | None:
        if self._in_python and re.fullmatch(r"python\d+\.dll", name.lower()):
            return "Python"
        return "Windows" if is_part_of_windows(name) else None

    def folders(self, asker: Load) -> list[Location]:
        home = Location(self._home, "the program's folder", chosen=True)
        system = [Location(folder, "a system folder", system=True) for folder in self._system]
        module = next((load for load in asker.chain if load.need.how == "opened"), asker.chain[0])
        if self._for_python and module.binary and not module.binary.is_program:
            own = Location(posixpath.dirname(module.path), "the module's folder", chosen=True)
            # conda's Python adds this folder when it starts.
            conda = self._machine.files.glob(self._home, "Library/bin", any_case=True)
            return [own, home, *(Location(f, "conda's DLL folder") for f in conda), *system]
        if self._machine.platform.binary_format == "pe" and not self._machine.stack:
            system.append(Location(self._machine.cwd, "the current folder"))
        return [home, *system, *(Location(folder, "PATH") for folder in self._machine.program_path)]

    def find(self, folder: Location, name: str) -> list[str]:
        return self._machine.files.find(folder.path, name, any_case=True)

    def expand(self, path: str, asker: Load) -> list[str]:
        return [self._machine.absolute(path)]


def system_folders(machine: Machine, home: str, architecture: str) -> list[str]:
    """Windows' own folders, in order. On another system they are known by their names."""
    if machine.stack:
        return []
    files = machine.files
    named = [machine.env.get(name) for name in ("SystemRoot", "SYSTEMROOT", "windir", "WINDIR")]
    windows = [Path(folder).as_posix() for folder in named if folder] or [
        posixpath.dirname(found)
        for start in (home, *machine.program_path)
        for above in PurePosixPath(start).parents
        for found in files.glob(str(above), "Windows/System32", any_case=True)
    ]
    folders = [folder for folder in machine.program_path if _name(folder) in _SYSTEM_NAMES]
    folders += [f for top in windows[:1] for n in _SYSTEM_NAMES for f in files.find(top, n, True)]
    # A 32-bit program on 64-bit Windows sees SysWOW64 in place of System32.
    redirected = architecture == "x86" and "syswow64" in map(_name, folders)
    seen = [f for f in folders if _name(f) != ("system32" if redirected else "syswow64")]
    return [*sorted(seen, key=lambda folder: _SYSTEM_NAMES.index(_name(folder))), *windows[:1]]


def _name(folder: str) -> str:
    return posixpath.basename(folder).lower()
