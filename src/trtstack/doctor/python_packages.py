"""A Python installation's packages, each as the process that imports it."""

import itertools
import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from trtstack.doctor.libraries.names import parse_name
from trtstack.doctor.loaders.model import Program
from trtstack.doctor.machine import Machine, split_path

_INTERPRETER = re.compile(r"python(\d(\.\d+)?)?(\.exe)?", re.IGNORECASE)
_SITES = ("lib/python3*/*-packages", "local/lib/python3*/*-packages", "Lib/site-packages")
_SITE_NAMES = ("site-packages", "dist-packages")
_NVIDIA_FOLDERS = ("nvidia/*/lib", "nvidia/*/bin", "nvidia/*/bin/x86_64")
_LOADS_ITS_OWN = re.compile(r"add_dll_directory|CDLL|WinDLL|LoadLibrary|import torch")
_DEPTH = 6


def is_interpreter(path: str) -> bool:
    return bool(_INTERPRETER.fullmatch(posixpath.basename(path)))


def is_module(machine: Machine, path: str) -> bool:
    binary = machine.binary(path) if path.lower().endswith((".so", ".pyd")) else None
    return bool(binary and f"PyInit_{posixpath.basename(path).split('.')[0]}" in binary.exports)


def python_version(machine: Machine, python: str) -> str | None:
    """An interpreter's version, from the files around it and without running it."""
    files = machine.files
    home = posixpath.dirname(python)
    real = files.real(python) or python
    prefix = posixpath.dirname(real) if real.lower().endswith(".exe") else real.rsplit("/", 2)[0]
    series = re.search(r"python(3\.\d+)$", real)
    clues = [
        *(files.text(f"{folder}/pyvenv.cfg") for folder in (home, f"{home}/..")),
        *files.find(f"{prefix}/conda-meta", "python-3*.json"),
        files.text(f"{prefix}/include/{f'python{series[1]}/' if series else ''}patchlevel.h"),
    ]
    pattern = r"(?:version(?:_info)? = |conda-meta/python-|PY_VERSION\s+\")(3\.\d+\.\d+)"
    found = next(filter(None, (re.search(pattern, clue) for clue in clues)), series)
    return found[1] if found else None


def site_folders(machine: Machine, python: str) -> list[str]:
    """An interpreter's folders of packages, in the order of `sys.path`."""
    files = machine.files
    home = posixpath.dirname(python)
    prefixes = [home, posixpath.dirname(home)]
    settings = "".join(files.text(f"{prefix}/pyvenv.cfg") for prefix in prefixes)
    if not re.search(r"include-system-site-packages\s*=\s*false", settings):
        user = [f"{machine.env['HOME']}/.local"] if "HOME" in machine.env else []
        real = posixpath.dirname(files.real(python) or python)
        prefixes = [*([] if machine.stack else user), *prefixes, posixpath.dirname(real)]
    series = ".".join((python_version(machine, python) or "").split(".")[:2])
    sites = [
        site
        for prefix in prefixes
        for pattern in _SITES
        for site in files.glob(prefix, pattern, any_case=pattern.startswith("Lib"))
        if not series or not re.search(r"/python3\.", site) or f"/python{series}/" in site
    ]
    extra = split_path(machine.env.get("PYTHONPATH", ""), machine.cwd)
    return list(dict.fromkeys(filter(None, map(files.real, [*extra, *sites]))))


def list_imports(machine: Machine, python: str, packages: Sequence[str]) -> Iterator[Program]:
    """A process for each package that has native code, and whose name fits one of `packages`."""
    files = machine.files
    folders: dict[str, str] = {}
    for site in site_folders(machine, python):
        for path in (path for pattern in packages for path in files.find(site, pattern)):
            folders.setdefault(posixpath.basename(path), path)
    for name, folder in folders.items():
        package = name.split(".")[0]
        inside = files.walk(folder, _DEPTH) if name.isidentifier() else [folder]
        native = [path for path in inside if re.search(r"\.(so[.\d]*|pyd|dll)$", path)]
        modules = [path for path in native if is_module(machine, path)]
        main = [path for path in modules if path.removeprefix(folder).count("/") <= 1]
        if package.startswith("tensorrt") and f"{package[:-5]}_bindings" not in folders:
            main += [path for path in native if parse_name(path).is_stack_library]
        program = with_package(machine, Program(python, package), folder)
        if main:
            yield replace(program, modules=tuple(main))
        if deeper := [path for path in modules if path not in main]:
            # Such as one for each threading library, of which the package picks one.
            yield replace(program, modules=(*main, *deeper), optional=True)


def package_folder(machine: Machine, path: str) -> str | None:
    """The top Python package that holds this file."""
    folders = [str(folder) for folder in PurePosixPath(path).parents]
    for folder, parent in itertools.pairwise(folders):
        if posixpath.basename(parent).lower() in _SITE_NAMES:
            return folder
    packages = itertools.takewhile(lambda f: machine.files.is_file(f"{f}/__init__.py"), folders)
    return min(packages, key=len, default=None)


def with_package(machine: Machine, program: Program, folder: str) -> Program:
    """`program` with the libraries and folders that the package's own code adds first."""
    files = machine.files
    site, package = posixpath.split(folder)
    tensorrt = package.startswith("tensorrt")
    companions = files.find(site, f"{package.removesuffix('_bindings')}_libs") if tensorrt else []
    loading = [
        place
        for place in (*companions, folder)
        if _LOADS_ITS_OWN.search(files.text(f"{place}/__init__.py"))
    ]
    if not loading:
        return program
    preloaded = [path for place in loading if tensorrt for path in files.find(place, "*")]
    added = [path for path in files.walk(folder, 2) if re.search(r"[/.](libs?|bin)$", path)]
    for pattern in (f"{package}*.libs", "torch/lib", *_NVIDIA_FOLDERS):
        added += files.glob(site, pattern)
    if program.path.lower().endswith((".exe", ".pyd")):
        added += machine.program_path
    return replace(program, preloaded=tuple(preloaded), added=tuple(added))
