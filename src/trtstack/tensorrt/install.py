"""An installed TensorRT as a value, and what a provider must say to bring one about."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from trtstack.compat.facts import VendorFile
from trtstack.manifest.model import Target, TensorRT
from trtstack.tensorrt.products import PRODUCTS, Product


@dataclass(frozen=True)
class Folders:
    """TensorRT's own folders under <root>. Source builds look in the default ones."""

    prefix: str = "tensorrt"
    programs: str = "tensorrt/bin"
    libraries: str = "tensorrt/lib"
    headers: str = "tensorrt/include"
    data: str = "tensorrt/data"


@dataclass(frozen=True)
class Install:
    product: Product
    version: str
    folders: Folders | None
    """None if it has only libraries and a Python module, in the conda prefix."""

    @property
    def trtexec(self) -> str | None:
        """The program that validates where Python cannot, without its suffix."""
        return f"{self.folders.programs}/trtexec" if self.folders else None


@dataclass(frozen=True)
class WheelSet:
    """Wheels of one release, locked without their requirements, which the stack itself meets."""

    projects: dict[str, str | None]
    """Each one's name, and the name of its index. The first decides the version."""
    optional: bool = False
    """Whether the stack does without them, if none fits."""


@dataclass(frozen=True)
class Provider(ABC):
    """One way to get TensorRT. It names what to lock, and the lock's kinds do the rest."""

    target: Target
    wanted: TensorRT
    folders: ClassVar[Folders | None] = None
    lacks_headers: ClassVar[bool] = False
    """Whether its headers have to come from TensorRT-OSS."""

    @property
    def product(self) -> Product:
        return PRODUCTS[self.wanted.flavor]

    def complete_target(self) -> Target:
        """The target, with any component that this TensorRT needs and the manifest leaves out."""
        return self.target

    def wheel_specs(self, cuda_major: str) -> list[str]:
        """The wheels to resolve together with the manifest's own."""
        return []

    def wheel_set(self, cuda: str | None) -> WheelSet | None:
        return None

    def owns_wheel(self, name: str) -> bool:
        """Whether a locked wheel is one of its `wheel_set`."""
        return False

    def keeps_library(self, file: str) -> bool:
        """Whether a library in those wheels goes into the image."""
        return False

    def vendor_archive(self, cuda: str, locked: Iterable[str]) -> VendorFile | None:
        """The archive to lock, unless the manifest gives one. `locked` has the earlier versions."""
        return None

    def distributions(self, cuda_major: str) -> list[str]:
        """The Python packages that it stands for, so that no wheel brings a second TensorRT."""
        names = [self.product.distribution, f"{self.product.distribution}-cu{cuda_major}"]
        return names + [f"{name}-{part}" for name in names for part in ("libs", "bindings")]

    @abstractmethod
    def locked_version(self, shipped: Mapping[str, str]) -> str | None:
        """TensorRT's version, among those of all that ships. Wheels' names have no `-cu12`."""
