"""Wheels with nothing in them, through which the resolver learns of other releases."""

import zipfile
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Placeholder:
    """A release that the resolver must know of, though no index has a wheel for it."""

    name: str
    version: str
    metadata: tuple[str, ...] = ()
    """Header lines, such as Requires-Dist."""

    @property
    def file(self) -> str:
        return f"{self._stem}-0trtstack-py3-none-any.whl"

    @property
    def _stem(self) -> str:
        return f"{self.name.replace('-', '_')}-{self.version}"

    def write(self, folder: Path) -> Path:
        headers = ["Metadata-Version: 2.1", f"Name: {self.name}", f"Version: {self.version}"]
        info = f"{self._stem}.dist-info"
        with zipfile.ZipFile(folder / self.file, "w") as wheel:
            wheel.writestr(f"{info}/METADATA", "\n".join([*headers, *self.metadata]))
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
            wheel.writestr(f"{info}/RECORD", "")
        return folder / self.file
