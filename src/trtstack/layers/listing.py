"""What packed layers hold."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import BinaryIO

from trtstack.files import canonical_json, input_key
from trtstack.oci import tar_index
from trtstack.oci.image import Layer
from trtstack.store.store import Store

log = logging.getLogger(__name__)

_MEANT_TO_OVERLAP = ("/", "__init__.py", ".pyc", "etc/passwd", "etc/group")


def paths(layer: Layer, store: Store) -> list[str]:
    """The layer's paths. A folder's ends with a slash."""

    def write(out: BinaryIO) -> None:
        members = tar_index.members(layer.path)
        out.write(canonical_json([one.name.rstrip("/") + "/" * one.isdir() for one in members]))

    listed: list[str] = json.loads(
        store.remember(input_key("listing", layer.sha256), write).path.read_bytes()
    )
    return listed


def warn_of_overlaps(layers: Sequence[Layer], store: Store) -> None:
    owners: dict[str, str] = {}
    overlaps = defaultdict(list)
    for layer in layers:
        for path in paths(layer, store):
            if path in owners and not path.endswith(_MEANT_TO_OVERLAP):
                overlaps[owners[path], layer.name].append(path)
            owners[path] = layer.name
    for (lower, upper), shared in overlaps.items():
        log.warning(
            "the layers %s and %s both hold %d path(s), and %s wins: %s",
            *(lower, upper, len(shared), upper, ", ".join(f"/{path}" for path in shared[:3])),
        )


def matching_folders(pattern: str, folders: Iterable[str]) -> list[str]:
    """The folders that a glob names. A wildcard stays within one name."""
    wanted = pattern.split("/")
    return sorted(
        folder
        for folder in set(folders)
        if len(names := folder.split("/")) == len(wanted) and all(map(fnmatchcase, names, wanted))
    )
