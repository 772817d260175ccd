"""Where one conda package has a folder, and another a link or a file.

rattler settles that by a race between its threads, so such packages are installed apart.
"""

import logging
import posixpath
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from trtstack.layers.entries import Entry, parents
from trtstack.oci import overlay

log = logging.getLogger(__name__)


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


def merged(entries: list[Entry]) -> list[Entry]:
    """As in conda, files go through a link to its folder. What is still in their way gives way."""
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
