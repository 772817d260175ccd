"""An image as an OCI layout, whose layers are links into the store."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from trtstack.errors import BadInput
from trtstack.files import canonical_json, write_file
from trtstack.oci.image import Image

_TYPE = "application/vnd.oci.image"
_REFERENCE, _FULL_NAME = "org.opencontainers.image.ref.name", "io.containerd.image.name"


def require_usable(folder: Path) -> None:
    is_layout = (folder / "oci-layout").exists()
    if folder.exists() and not is_layout and (folder.is_file() or any(folder.iterdir())):
        raise BadInput(f"{folder} exists and is not an OCI layout", "Name a new or empty folder.")


def write(image: Image, tag: str, folder: Path, link: Callable[[Path, Path], None]) -> None:
    """Add the image, in place of an earlier one with its tag. Other images stay.

    `link` puts a layer's file at a path in the folder.
    """
    require_usable(folder)
    blobs = folder / "blobs" / "sha256"
    write_file(folder / "oci-layout", canonical_json({"imageLayoutVersion": "1.0.0"}))

    def add(content: bytes, kind: str) -> dict[str, Any]:
        sha256 = hashlib.sha256(content).hexdigest()
        write_file(blobs / sha256, content)
        return _descriptor(f"{kind}.v1+json", sha256, len(content))

    for layer in image.layers:
        link(layer.path, blobs / layer.sha256)
    manifest = {
        "schemaVersion": 2,
        "mediaType": f"{_TYPE}.manifest.v1+json",
        "config": add(image.config, "config"),
        "layers": [_descriptor("layer.v1.tar", one.sha256, one.size) for one in image.layers],
    }
    ours = add(canonical_json(manifest), "manifest") | {
        "platform": {key: image.document[key] for key in ("os", "architecture")},
        "annotations": {_REFERENCE: tag.rpartition(":")[2], _FULL_NAME: tag},
    }
    others = [m for m in _manifests(folder) if m.get("annotations", {}).get(_FULL_NAME) != tag]
    index = {"schemaVersion": 2, "mediaType": f"{_TYPE}.index.v1+json"}
    write_file(folder / "index.json", canonical_json(index | {"manifests": [*others, ours]}))
    if not others:
        used = {ours["digest"], image.digest, *image.diff_ids}
        for blob in blobs.iterdir():
            if f"sha256:{blob.name}" not in used:
                blob.unlink()


def _descriptor(kind: str, sha256: str, size: int) -> dict[str, Any]:
    return {"mediaType": f"{_TYPE}.{kind}", "digest": f"sha256:{sha256}", "size": size}


def _manifests(folder: Path) -> list[dict[str, Any]]:
    index = folder / "index.json"
    try:
        return list(json.loads(index.read_bytes())["manifests"]) if index.exists() else []
    except (ValueError, KeyError, TypeError) as error:
        raise BadInput(f"{index} is damaged", "Remove the folder, or name another.") from error
