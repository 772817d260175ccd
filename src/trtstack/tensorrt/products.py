"""NVIDIA's two products, TensorRT and TensorRT-RTX, and all that differs between them."""

from dataclasses import dataclass
from typing import Literal

from trtstack.compat import facts
from trtstack.compat.versions import major, parts
from trtstack.platforms import Platform

Flavor = Literal["full", "rtx"]


@dataclass(frozen=True)
class Product:
    flavor: Flavor
    module: str
    """The name that Python imports."""
    libraries: tuple[str, str]
    """The core library and the ONNX parser, with no prefix or suffix."""
    needs_gpu: bool
    """Whether building an engine takes a GPU, to whose SM the engine is then tied."""
    has_trtexec: bool
    """Whether its trtexec can build engines in place of its Python module."""
    dll_version_parts: int
    dll_version_since: tuple[int, ...] = ()
    builder_resource_since: tuple[int, ...] | None = None
    cublas_before: tuple[int, ...] = ()
    typed_since: tuple[int, ...] = ()
    """From this release, an engine takes its precision from the model and not from a flag."""

    @property
    def title(self) -> str:
        return facts.product(self.flavor)

    @property
    def distribution(self) -> str:
        """The name of its Python package on an index."""
        return self.module.replace("_", "-")

    def is_strongly_typed(self, version: str) -> bool:
        return _release(version) >= self.typed_since

    def loads_cublas(self, version: str) -> bool:
        """Whether it needs cuBLAS and NVRTC, even with no cuDNN."""
        return _release(version) < self.cublas_before

    def builder_libraries(self, version: str, platform: Platform) -> list[str]:
        """The files that building an engine loads, the core library first. Some are globs."""
        release = _release(version)
        if platform.binary_format == "elf":
            lead, end = "lib", f".so.{major(version)}"
        else:
            numbers = release[: self.dll_version_parts] if release >= self.dll_version_since else ()
            lead, end = "", "".join(f"_{number}" for number in numbers) + ".dll"
        files = [lead + name + end for name in self.libraries]
        if self.builder_resource_since and release >= self.builder_resource_since:
            files.append(f"{lead}nvinfer_builder_resource*")
        return files


def _release(version: str) -> tuple[int, ...]:
    return (*parts(version), 0)[:2]


FULL = Product(
    "full",
    module="tensorrt",
    libraries=("nvinfer", "nvonnxparser"),
    needs_gpu=True,
    has_trtexec=True,
    dll_version_parts=1,
    dll_version_since=(10, 0),
    builder_resource_since=(8, 4),
    cublas_before=(10, 0),
    typed_since=(10, 0),
)
RTX = Product(
    "rtx",
    module="tensorrt_rtx",
    libraries=("tensorrt_rtx", "tensorrt_onnxparser_rtx"),
    needs_gpu=False,
    has_trtexec=False,
    dll_version_parts=2,
)
PRODUCTS: dict[str, Product] = {product.flavor: product for product in (FULL, RTX)}
