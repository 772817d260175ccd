"""Installs conda packages into a stage.

Where one package has a folder and another a link or a file, rattler settles it by a race between
its threads. So such packages are installed apart, and merged here.
"""

import logging
import posixpath
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from trtstack.layers.entries import Entry, parents
from trtstack.layers.recipe import Workbench
from trtstack.lock.pins import CondaPackage
from trtstack.oci import overlay

log = logging.getLogger(__name__)

# Enough to start the interpreter and compile.
_INTERPRETER = {"python", "libpython", "libgcc", "libzlib", "ucrt", "vc14_runtime"}


def install(
    packages: Iterable[CondaPackage], stage: Path, prefix: str, workbench: Workbench
) -> None:
    """Install into `stage`, with `prefix` written wherever a file names its own place."""
    from trtstack.layers.conda import rattler_install  # noqa: PLC0415 (rattler)

    packages = list(packages)
    files = {workbench.package_file(package): package.sha256 for package in packages}
    platform = packages[0].platform
    # Only Python is staged more than once. The rest goes with its stage, before the kernel has
    # written much of it to disk.
    lasting = workbench.folder if any(p.name == "python" for p in packages) else stage.parent
    rattler_install.install(files, platform, stage, prefix, lasting / "unpacked" / platform)


def locked_python(workbench: Workbench) -> Path:
    """The lock's Python, installed on first need so that it runs on this machine."""

    def install_python() -> Path:
        stage = workbench.folder / "python"
        own = (p for p in workbench.lock.conda if p.platform == workbench.lock.platform)
        install((p for p in own if p.name in _INTERPRETER), stage, str(stage), workbench)
        return stage / workbench.target.system.python

    return workbench.once("python", install_python)


def intruders(listed: Mapping[str, list[dict[str, Any]] | None]) -> set[str]:
    """The packages that have files below another's link or file, by their rows of paths.json."""
    paths = {
        name: [row["_path"] for row in rows or () if row.get("path_type") != "directory"]
        for name, rows in listed.items()
    }
    owners = {path: name for name, own in paths.items() for path in own}
    return {
        name
        for name, own in paths.items()
        if any(owners.get(folder, name) != name for folder in _folders(own))
    }


def merge_apart(entries: list[Entry]) -> list[Entry]:
    """Join what was installed apart. As in conda, files go through a link to its folder."""
    links = {entry.path: entry.link for entry in entries}

    def through_links(path: str) -> str:
        folder, name = posixpath.split(path)
        return posixpath.join(overlay.resolve(folder, links.get), name)

    moved = [replace(entry, path=through_links(entry.path)) for entry in entries]
    folders = _folders([entry.path for entry in moved])
    lost = {entry.path for entry in moved if entry.path in folders and not entry.is_folder}
    for path in sorted(lost):
        log.warning("one package has a file /%s, and another a folder, which wins", path)
    return [entry for entry in moved if entry.path not in lost]


def _folders(paths: list[str]) -> set[str]:
    nearest = {path.rpartition("/")[0] for path in paths}
    return nearest.union(*map(parents, nearest))
