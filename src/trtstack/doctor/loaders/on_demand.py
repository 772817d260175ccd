"""The libraries that a file opens while it runs, and so names in no header."""

import re
from collections.abc import Iterator

from trtstack.checks import Severity
from trtstack.compat import facts
from trtstack.doctor.binaries.model import Binary, Need
from trtstack.doctor.libraries.names import Name, dotted, parse_name
from trtstack.doctor.libraries.versions import identify, version_of
from trtstack.doctor.machine import Machine

OnDemand = tuple[Need, Severity | None]
"""A library, and how grave its absence is: None if it is used only where it is there."""

_CUDNN_PARTS: dict[int, dict[str, Severity | None]] = {
    8: {
        **dict.fromkeys(("ops_infer", "cnn_infer"), "warning"),
        **dict.fromkeys(("adv_infer", "ops_train", "cnn_train", "adv_train")),
    },
    9: {
        **dict.fromkeys(("graph", "ops", "cnn", "heuristic"), "warning"),
        **dict.fromkeys(("engines_precompiled", "engines_runtime_compiled"), "warning"),
        "adv": None,
    },
}
_USE_THE_DRIVER = ("cudart", "nvinfer", "nvinfer_lean", "tensorrt_rtx", "cudnn")
_OPENERS = {"dlopen", "LoadLibraryA", "LoadLibraryW", "LoadLibraryExA", "LoadLibraryExW"}
_LARGEST_SCANNED = 64 << 20
_NAMED_LIBRARY = rb"(?<=\0)[ -~]{0,250}\.(?:so(?:\.\d+)*|dll)(?=\0)"


def opened_by(machine: Machine, path: str, binary: Binary) -> Iterator[OnDemand]:
    name = identify(machine, path)
    if not name.is_stack_library:
        return
    version = version_of(machine, path).parts
    windows = binary.format == "pe"
    for linux, dll, absence in (
        *_cudnn(name, version),
        *_tensorrt(name, version),
        *_nvrtc(name, version),
    ):
        if chosen := dll if windows else linux:
            yield Need(chosen, "opened"), absence
    if name.stem in _USE_THE_DRIVER:
        yield Need("nvcuda.dll" if windows else "libcuda.so.1", "opened"), None


_Rows = Iterator[tuple[str | None, str | None, Severity | None]]
"""A name on Linux, the name on Windows, and how grave its absence is."""


def _cudnn(name: Name, version: tuple[int, ...]) -> _Rows:
    if name.stem != "cudnn" or not version:
        return
    major = version[0]
    for part, absence in _CUDNN_PARTS.get(major, {}).items():
        yield f"libcudnn_{part}.so.{major}", f"cudnn_{part}64_{major}.dll", absence
    if version == (8,):
        yield None, "zlibwapi.dll", "warning"
    elif facts.cudnn_needs_zlibwapi(dotted(version)):
        yield None, "zlibwapi.dll", "error" if version < (8, 9) else "info"


def _tensorrt(name: Name, version: tuple[int, ...]) -> _Rows:
    major = str(version[0]) if version else "*"
    # Before TensorRT 10, a DLL's name has no major, and what a folder suggests adds none.
    numbered = version >= (10,) if name.stem == "trtexec" else name.version
    suffix = f"_{major}" if numbered else ""
    if name.stem == "trtexec":
        for library in ("nvinfer", "nvinfer_plugin", "nvonnxparser"):
            dll = f"{library}{suffix}.dll" if version else None
            yield f"lib{library}.so.{major}", dll, "error" if version >= (8, 6) else None
    if name.stem == "nvinfer" and version >= (8, 2):
        # Later releases have one for each SM, such as nvinfer_builder_resource_sm89_10.dll.
        each = "*" if version >= (10, 14) else ""
        exact = dotted(version[:3]) if len(version) > 2 else f"{dotted(version)}*"
        resource = f"nvinfer_builder_resource{each}"
        yield f"lib{resource}.so.{exact}", f"{resource}{suffix}.dll", "warning"
    if name.stem in ("nvinfer", "nvinfer_plugin") and version[:1] in ((), (8,), (9,)):
        yield "libcudnn.so.8", "cudnn64_8.dll", None


def _nvrtc(name: Name, version: tuple[int, ...]) -> _Rows:
    if name.stem == "nvrtc" and version >= (11,) and len(version) > 1:
        major, minor = version[:2]
        builtins = "nvrtc-builtins"
        yield f"lib{builtins}.so.{major}.{minor}", f"{builtins}64_{major}{minor}.dll", "warning"


def named_in(machine: Machine, binary: Binary) -> Iterator[OnDemand]:
    """NVIDIA's libraries that a user's own program names in its text, to open them."""
    if identify(machine, binary.path).family or not binary.imports & _OPENERS:
        return
    if (extent := machine.files.extent(binary.path)) and extent.size > _LARGEST_SCANNED:
        return
    linked = {need.name.lower() for need in binary.needs}
    for text in machine.files.scan(binary.path, _NAMED_LIBRARY):
        path = text.replace("\\", "/")
        fits = path.endswith(".dll") == (binary.format == "pe") and not re.search("[%*]", path)
        if fits and parse_name(path).family and text.lower() not in linked:
            yield Need(path, "opened"), "warning"
