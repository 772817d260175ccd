"""How to make one layer. Writing a recipe needs no download; following it does."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from trtstack.files import input_key
from trtstack.layers.entries import Entry
from trtstack.layers.workbench import Workbench
from trtstack.store.model import Download

Maker = Callable[[Workbench, Path], Iterable[Entry]]
"""Gets the shared tools, and an empty folder that lasts until its entries are packed."""


@dataclass(frozen=True)
class Part:
    """One kind of content in a layer, such as its conda packages or one archive."""

    layer: str
    holds: tuple[str, ...]
    """What the Dockerfile's comment lists."""
    inputs: object
    """JSON-like, and with no path of the host: everything that the entries depend on."""
    make: Maker
    downloads: tuple[Download, ...] = ()
    build_only: bool = False
    image_only: bool = False
    """An export has no use for it."""
    programs: tuple[str, ...] = ()
    """This and the next two are globs of folders under <root>, for the search paths."""
    libraries: tuple[str, ...] = ()
    includes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Recipe:
    name: str
    top: str
    parts: tuple[Part, ...]
    revision: int
    """The image format's, which changes when the same inputs would give other bytes."""

    @property
    def key(self) -> str:
        return input_key("layer", self.revision, self.top, [part.inputs for part in self.parts])

    def for_export(self) -> "Recipe":
        return replace(self, parts=tuple(part for part in self.parts if not part.image_only))

    @property
    def holds(self) -> tuple[str, ...]:
        return tuple(item for part in self.parts for item in part.holds)

    @property
    def downloads(self) -> tuple[Download, ...]:
        return tuple(download for part in self.parts for download in part.downloads)
