"""What goes into the store, and what comes out."""

from dataclasses import dataclass
from pathlib import Path

from trtstack.oci.image import Layer


@dataclass(frozen=True)
class Download:
    """A file to fetch: from `url`, or by its name from `project`'s page on a wheel index."""

    file: str
    sha256: str | None
    url: str | None = None
    """http(s), an absolute local path, or a conda URL that starts with ${CONDA_CHANNEL_ALIAS}."""
    project: str | None = None
    index: str | None = None
    """A name from the settings' `indexes`; None is the configured default."""
    size: int | None = None
    login: bool = False
    """Whether the vendor wants a login, so that it must come from a mirror or by hand."""


@dataclass(frozen=True)
class Blob:
    sha256: str
    size: int
    path: Path
    cached: bool = True
    """False if this call had to make it."""

    def as_layer(self, name: str) -> Layer:
        return Layer(name, self.sha256, self.size, self.path, self.cached)
