"""TensorRT-RTX from NVIDIA's two wheels: its libraries, and its Python bindings."""

import re
from collections.abc import Collection, Mapping

from trtstack.tensorrt.install import Provider

# NVIDIA's package of this name is source-only, and does no more than this.
_RTX_MODULE = '''\
"""TensorRT-RTX, from the wheels that hold its libraries and its bindings."""

import tensorrt_rtx_libs  # Loads the libraries that the bindings link to.
from tensorrt_rtx_bindings import *
from tensorrt_rtx_bindings import __version__
'''


class FromWheels(Provider):
    def wheel_specs(self, cuda_major: str) -> list[str]:
        stem = f"{self.product.distribution}-cu{cuda_major}"
        return [f"{stem}-{part}=={self.wanted.version}.*" for part in ("libs", "bindings")]

    def distributions(self, cuda_major: str) -> list[str]:
        return super().distributions(cuda_major)[:2]

    def locked_version(self, shipped: Mapping[str, str]) -> str | None:
        return shipped.get(f"{self.product.distribution}-libs")


def missing_modules(installed: Collection[str]) -> dict[str, str]:
    """The files, with their text, that site-packages needs beside these installed packages."""
    return {"tensorrt_rtx/__init__.py": _RTX_MODULE} if "tensorrt_rtx_bindings" in installed else {}


def library_folder(wheel: str) -> str | None:
    """Where in site-packages a wheel of this name keeps TensorRT's libraries, if it has them."""
    named = re.fullmatch(r"(tensorrt.*)-cu\d+-libs", wheel)
    return named and f"{named[1].replace('-', '_')}_libs"
