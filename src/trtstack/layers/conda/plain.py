"""Conda packages that installing would only unpack. Their files go into a layer with no stage."""

from functools import partial
from pathlib import Path
from typing import Any

from trtstack.layers.conda import package_files
from trtstack.layers.entries import Promised

_PLAIN_FIELDS = {"_path", "path_type", "sha256", "size_in_bytes", "no_link"}


def promised(file: Path, rows: list[dict[str, Any]] | None, prefix: str) -> list[Promised] | None:
    """The package's files under `prefix`, or None unless `rows` list them all as they stand."""
    if file.suffix != ".conda" or rows is None:
        return None
    source = partial(package_files.members, file)
    entries = []
    for row in rows:
        name = row["_path"]
        size = {"hardlink": row.get("size_in_bytes"), "softlink": 0}.get(str(row.get("path_type")))
        odd = {"", ".", "..", "conda-meta"} & set(name.split("/")) or "\\" in name
        if odd or not isinstance(size, int) or size < 0 or not row.keys() <= _PLAIN_FIELDS:
            return None
        entries.append(Promised(f"{prefix}/{name}", size=size, source=source, name=name))
    return entries
