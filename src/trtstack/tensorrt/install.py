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
class Provider(ABC):
    """One way to get TensorRT. It names what to lock, and the lock's kinds do the rest."""

    target: Target
    wanted: TensorRT
    folders: ClassVar[Folders | None] = None

    @property
    def product(self) -> Product:
        return PRODUCTS[self.wanted.flavor]

    def wheel_specs(self, cuda_major: str) -> list[str]:
        """The wheels to lock."""
        return []

    def vendor_archive(self, cuda: str, locked: Iterable[str]) -> VendorFile | None:
        """The archive to lock, unless the manifest gives one. `locked` has the earlier versions."""
        return None

    def distributions(self, cuda_major: str) -> list[str]:
        """The Python packages that it stands for, so that no wheel brings a second TensorRT."""
        return [self.product.distribution, f"{self.product.distribution}-cu{cuda_major}"]

    @abstractmethod
    def locked_version(self, shipped: Mapping[str, str]) -> str | None:
        """TensorRT's version, among those of all that ships. Wheels' names have no `-cu12`."""
