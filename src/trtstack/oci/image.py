"""An image as a value: its config and its uncompressed layers in the store."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Layer:
    name: str
    sha256: str
    size: int
    path: Path
    cached: bool = True

    @property
    def digest(self) -> str:
        return f"sha256:{self.sha256}"


@dataclass(frozen=True)
class Image:
    config: bytes
    layers: tuple[Layer, ...]

    @property
    def digest(self) -> str:
        """The hash of the config, which names every layer."""
        return f"sha256:{hashlib.sha256(self.config).hexdigest()}"

    @property
    def document(self) -> dict[str, Any]:
        parsed: dict[str, Any] = json.loads(self.config)
        return parsed

    @property
    def diff_ids(self) -> list[str]:
        return list(self.document["rootfs"]["diff_ids"])

    @property
    def settings(self) -> dict[str, Any]:
        """Env, Cmd, User and the like."""
        return self.document.get("config") or {}

    @property
    def env(self) -> dict[str, str]:
        return dict(item.partition("=")[::2] for item in self.settings.get("Env") or [])

    @property
    def size(self) -> int:
        return sum(layer.size for layer in self.layers)
