"""Images from the store to a registry."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

from trtstack import progress
from trtstack.errors import BadInput, Unreachable
from trtstack.files import CHUNK, canonical_json, input_key
from trtstack.net.errors import Refused
from trtstack.oci.image import Descriptor, Image, Layer, descriptor, digest_of
from trtstack.pool import Pool
from trtstack.registry import references
from trtstack.registry.client import Repository
from trtstack.registry.compression import Codec, compress
from trtstack.store.store import Store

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
    if not repository.has_blob(image.digest):
        repository.put_blob(image.digest, len(image.config), lambda: image.config)
    layers = Pool(_PARALLEL_LAYERS).map(
        lambda layer: _put_layer(store, repository, layer, codec), image.layers
    )
    manifest = image.manifest(layers)
    repository.put_manifest(tag, manifest)
    return digest_of(manifest)


def _put_layer(store: Store, repository: Repository, layer: Layer, codec: Codec) -> Descriptor:
    """Compress and upload a layer. Its digest is remembered, to skip both next time."""
    key = input_key("compressed", codec, layer.sha256)
    if known := store.blobs.recall(key):
        earlier: Descriptor = json.loads(known.path.read_bytes())
        if repository.has_blob(earlier["digest"]):
            return earlier
    with store.scratch() as scratch:
        packed, digest = scratch / "layer", hashlib.sha256()
        with packed.open("wb") as out:
            for piece in compress(_chunks(layer.path, f"compress {layer.name}"), codec):
                digest.update(piece)
                out.write(piece)
        name, size = f"sha256:{digest.hexdigest()}", packed.stat().st_size
        if not repository.has_blob(name):
            repository.put_blob(name, size, lambda: _chunks(packed, f"upload {layer.name}"))
    uploaded = descriptor(f"layer.v1.tar+{codec}", name, size)
    store.blobs.point(key, store.blobs.write_bytes(canonical_json(uploaded)))
    return uploaded


def _chunks(path: Path, label: str) -> Iterator[bytes]:
    size = path.stat().st_size
    if size <= CHUNK:
        yield path.read_bytes()
        return
    with path.open("rb") as stream, progress.track(label) as update:
        while chunk := stream.read(CHUNK):
            yield chunk
            update(stream.tell(), size)
