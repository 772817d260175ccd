"""What the parts of one build share while they are being made."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar, cast

from trtstack.lock.model import Lock
from trtstack.lock.pins import CondaPackage
from trtstack.manifest.model import Target
from trtstack.oci.image import Image
from trtstack.store.store import Store

T = TypeVar("T")


@dataclass
class Workbench:
    store: Store
    target: Target
    lock: Lock
    root: str
    """<root> as programs will see it: the image's, or an export's folder."""
    folder: Path
    """Lasts until the last layer is packed."""
    closing: ExitStack
    base: Image | None = None
    promises: bool = False
    """Whether a part may give entries that are only `Promised`."""
    _guard: threading.Lock = field(default_factory=threading.Lock)
    _opening: threading.RLock = field(default_factory=threading.RLock)
    _opened: dict[str, object] = field(default_factory=dict)

    def package_file(self, package: CondaPackage) -> Path:
        """The package under its own name, from which rattler tells its format."""
        blob = self.store.get(package.download)
        named = self.folder / "packages" / package.platform / package.file
        with self._guard:
            if not named.exists():
                named.parent.mkdir(parents=True, exist_ok=True)
                self.store.link(blob.path, named)
        return named

    def open_once(self, name: str, open_: Callable[[], AbstractContextManager[T]]) -> T:
        """Open something that several steps share, such as a sandbox, until the build ends."""
        with self._opening:
            if name not in self._opened:
                self._opened[name] = self.closing.enter_context(open_())
        return cast(T, self._opened[name])
