"""A registry as a cache that several stores share: one tag for each key."""

import logging
import threading
from typing import TYPE_CHECKING

from trtstack.files import canonical_json, input_key
from trtstack.net.errors import Refused
from trtstack.oci.image import Image
from trtstack.store.blobs import key_name
from trtstack.store.model import Blob

if TYPE_CHECKING:
    from trtstack.registry.client import Repository
    from trtstack.store.store import Store

log = logging.getLogger(__name__)

_FORMAT = "v1"


class SharedCache:
    """Nothing that goes wrong here fails a build: it is a warning, and the work is done locally."""

    def __init__(self, store: "Store") -> None:
        self._store = store
        self._name = store.settings.cache or ""
        self.readable = self._writable = bool(self._name) and not store.offline
        self._guard = threading.Lock()
        self._opened: Repository | None = None

    def _repository(self) -> "Repository":
        from trtstack.registry.client import Repository
        from trtstack.registry.references import parse

        with self._guard:
            self._opened = self._opened or Repository(self._store.network, parse(self._name).url)
            return self._opened

    def _note(self, key: str) -> str:
        """The key of the local note that the cache has this entry."""
        return input_key("shared", self._name, key_name(key))

    def pull(self, key: str) -> Blob | None:
        if not self.readable:
            return None
        from trtstack.registry import pull

        try:
            manifest = self._repository().manifest(_tag(key))
        except Refused as error:
            if error.status != 404:
                self._give_up(error)
            return None
        try:
            (layer,) = pull.contents(self._store, self._repository, manifest)[1]
            blob = pull.pull_layer(self._store, self._repository(), layer)
        except (Refused, ValueError) as error:
            log.warning("the shared cache's entry %s is unusable: %s", _tag(key), error)
            return None
        self._store.blobs.point(key, blob)
        self._store.blobs.point(self._note(key), blob)
        return Blob(blob.sha256, blob.size, blob.path)

    def push(self, key: str, blob: Blob) -> None:
        if not self._writable or self._store.blobs.recall(self._note(key)):
            return
        from trtstack.registry import push

        rootfs = {"type": "layers", "diff_ids": [f"sha256:{blob.sha256}"]}
        config = canonical_json({"architecture": "unknown", "os": "unknown", "rootfs": rootfs})
        entry = Image(config, (blob.as_layer("cache entry"),))
        try:
            push.upload(self._store, self._repository(), entry, _tag(key), "zstd")
        except Refused as error:
            with self._guard:
                if self._writable and self.readable:
                    log.warning("the shared cache %s is not filled: %s", self._name, error)
                self._writable = False
            return
        self._store.blobs.point(self._note(key), blob)

    def _give_up(self, error: Refused) -> None:
        with self._guard:
            if self.readable:
                log.warning("the shared cache %s cannot be read: %s", self._name, error)
            self.readable = False
            # Some registries deny reading a repository until the first push creates it.
            self._writable &= error.status in (401, 403)


def _tag(key: str) -> str:
    return f"{_FORMAT}-{key_name(key)}"
