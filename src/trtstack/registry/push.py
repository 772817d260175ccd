"""Images from the store to a registry."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from trtstack import progress
from trtstack.errors import BadInput, Unreachable
from trtstack.files import CHUNK, canonical_json, input_key
from trtstack.net.errors import Refused
from trtstack.oci.image import Image, Layer
from trtstack.pool import Pool
from trtstack.registry import references
from trtstack.registry.client import MANIFEST_TYPE, Repository
from trtstack.registry.compression import Codec, compress
from trtstack.store.store import Store

Descriptor = dict[str, Any]

_CONFIG_TYPE = "application/vnd.oci.image.config.v1+json"
_PARALLEL_LAYERS = 2


def push(store: Store, image: Image, reference: str) -> str:
    """Upload what the registry lacks, then move the tag. Returns the manifest's digest."""
    parsed = references.parse(reference)
    if parsed.digest:
        raise BadInput(f"{reference} has a digest, which cannot be pushed to", "Give only a tag.")
    try:
        return upload(store, Repository(store.network, parsed.url), image, parsed.tag, "gzip")
    except Refused as error:
        fix = error.fix or "Check the registry's address and the network."
        raise Unreachable(f"could not push to {reference}: {error}", fix) from None


def upload(store: Store, repository: Repository, image: Image, tag: str, codec: Codec) -> str:
    # The config goes first, so that a refused login shows before anything is compressed.
    config = _put_config(repository, image)
    layers = Pool(_PARALLEL_LAYERS).map(
        lambda layer: _put_layer(store, repository, layer, codec), image.layers
    )
    manifest = canonical_json(
        {"schemaVersion": 2, "mediaType": MANIFEST_TYPE, "config": config, "layers": layers}
    )
    repository.put_manifest(tag, manifest)
    return f"sha256:{hashlib.sha256(manifest).hexdigest()}"


def _put_config(repository: Repository, image: Image) -> Descriptor:
    if not repository.has_blob(image.digest):
        repository.put_blob(image.digest, len(image.config), lambda: image.config)
    return {"mediaType": _CONFIG_TYPE, "digest": image.digest, "size": len(image.config)}


def _put_layer(store: Store, repository: Repository, layer: Layer, codec: Codec) -> Descriptor:
    """Compress and upload a layer. Its digest is remembered, to skip both next time."""
    key = input_key("compressed", codec, layer.sha256)
    if known := store.blobs.recall(key):
        descriptor: Descriptor = json.loads(known.path.read_bytes())
        if repository.has_blob(descriptor["digest"]):
            return descriptor
    with store.scratch() as scratch:
        packed, digest = scratch / "layer", hashlib.sha256()
        with packed.open("wb") as out:
            for piece in compress(_chunks(layer.path, f"compress {layer.name}"), codec):
                digest.update(piece)
                out.write(piece)
        name, size = f"sha256:{digest.hexdigest()}", packed.stat().st_size
        if not repository.has_blob(name):
            repository.put_blob(name, size, lambda: _chunks(packed, f"upload {layer.name}"))
    media_type = f"application/vnd.oci.image.layer.v1.tar+{codec}"
    descriptor = {"mediaType": media_type, "digest": name, "size": size}
    store.blobs.point(key, store.blobs.write_bytes(canonical_json(descriptor)))
    return descriptor


def _chunks(path: Path, label: str) -> Iterator[bytes]:
    size = path.stat().st_size
    if size <= CHUNK:
        yield path.read_bytes()
        return
    with path.open("rb") as stream, progress.track(label) as update:
        while chunk := stream.read(CHUNK):
            yield chunk
            update(stream.tell(), size)
