"""What the parts of one build share while they are being made."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from trtstack.lock.model import Lock
from trtstack.lock.pins import CondaPackage
from trtstack.manifest.model import Target
from trtstack.oci.image import Image
from trtstack.store.store import Store

# Enough to start the interpreter and compile.
_INTERPRETER = {"python", "libpython", "libgcc", "libzlib", "ucrt", "vc14_runtime"}


@dataclass
class Workbench:
    store: Store
    target: Target
    lock: Lock
    root: str
    """<root> as programs will see it: the image's, or an export's folder."""
    folder: Path
    """Lasts until the last layer is packed."""
    base: Image | None = None
    promises: bool = False
    """Whether a part may give entries that are only `Promised`."""
    _guard: threading.Lock = field(default_factory=threading.Lock)
    _python_guard: threading.Lock = field(default_factory=threading.Lock)

    def package_file(self, package: CondaPackage) -> Path:
        """The package under its own name, from which rattler tells its format."""
        blob = self.store.get(package.download)
        named = self.folder / "packages" / package.platform / package.file
        with self._guard:
            if not named.exists():
                named.parent.mkdir(parents=True, exist_ok=True)
                self.store.link(blob.path, named)
        return named

    def install(self, packages: Iterable[CondaPackage], stage: Path, prefix: str) -> None:
        """Install into `stage`, with `prefix` written wherever a file names its own place."""
        from trtstack.layers.conda import rattler_install

        packages = list(packages)
        files = {self.package_file(package): package.sha256 for package in packages}
        platform = packages[0].platform
        # Only Python is staged more than once. The rest goes with its stage, before the kernel
        # has written much of it to disk.
        lasting = self.folder if any(p.name == "python" for p in packages) else stage.parent
        rattler_install.install(files, platform, stage, prefix, lasting / "unpacked" / platform)

    def python(self) -> Path:
        """The locked Python, runnable on this machine."""
        stage = self.folder / "python"
        with self._python_guard:
            if not stage.exists():
                own = (p for p in self.lock.conda if p.platform == self.lock.platform)
                self.install((p for p in own if p.name in _INTERPRETER), stage, str(stage))
        return stage / self.target.system.python
