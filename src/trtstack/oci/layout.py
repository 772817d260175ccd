"""An image as an OCI layout, whose layers are links into the store."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from trtstack.errors import BadInput
from trtstack.files import canonical_json, write_file
from trtstack.oci.image import MEDIA_TYPE, Image, descriptor, digest_of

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
    for layer in image.layers:
        link(layer.path, blobs / layer.sha256)
    manifest = image.manifest([descriptor("layer.v1.tar", x.digest, x.size) for x in image.layers])
    for content in (image.config, manifest):
        write_file(blobs / hashlib.sha256(content).hexdigest(), content)
    ours = descriptor("manifest.v1+json", digest_of(manifest), len(manifest)) | {
        "platform": {key: image.document[key] for key in ("os", "architecture")},
        "annotations": {_REFERENCE: tag.rpartition(":")[2], _FULL_NAME: tag},
    }
    others = [m for m in _manifests(folder) if m.get("annotations", {}).get(_FULL_NAME) != tag]
    index = {"schemaVersion": 2, "mediaType": f"{MEDIA_TYPE}.index.v1+json"}
    write_file(folder / "index.json", canonical_json(index | {"manifests": [*others, ours]}))
    if not others:
        used = {ours["digest"], image.digest, *image.diff_ids}
        for blob in blobs.iterdir():
            if f"sha256:{blob.name}" not in used:
                blob.unlink()


def _manifests(folder: Path) -> list[dict[str, Any]]:
    index = folder / "index.json"
    try:
        return list(json.loads(index.read_bytes())["manifests"]) if index.exists() else []
    except (ValueError, KeyError, TypeError) as error:
        raise BadInput(f"{index} is damaged", "Remove the folder, or name another.") from error
