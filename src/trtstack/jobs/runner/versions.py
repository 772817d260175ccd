"""Asks the libraries that really load for their versions."""

from __future__ import annotations

import ctypes
import platform
import re
from contextlib import suppress
from pathlib import Path

from .bindings import import_tensorrt, require_builder, uses_trtexec
from .driver import load_library
from .job import Document, NotRun, RunningJob, Stop, attempt, blames_driver

_NEEDS_DRIVER = (34, 35, 100)  # cudaErrorStubLibrary, InsufficientDriver and NoDevice
_TENSORRT_MAJORS = range(7, 13)


def version_in_file_name(library: str, memory_map: str) -> str | None:
    """A loaded library's version, by its file's real name in a process's /proc/self/maps."""
    stem = re.escape(library.partition(".so")[0])
    found = re.search(rf"/({stem}\.so\.(\d+(\.\d+)+))$", memory_map, re.M)
    # Every CUDA 11 answers to this name, and a wheel's file has no other.
    return found[2] if found and found[1] != "libcudart.so.11.0" else None


def _open(job: RunningJob, component: str) -> ctypes.CDLL:
    name = job.document["libraries"][component]
    try:
        return load_library(name)
    except OSError as error:
        if job.no_gpu and component == "tensorrt":
            require_builder(job, str(error))
            if job.windows or blames_driver(str(error)):
                raise NotRun(f"{name} does not load without the driver") from None
        raise Stop(f"{name} does not load: {error}") from None


def _cudart(job: RunningJob) -> Document:
    number = ctypes.c_int()
    status = _open(job, "cudart").cudaRuntimeGetVersion(ctypes.byref(number))
    if number.value:
        return {"version": f"{number.value // 1000}.{number.value % 1000 // 10}"}
    if status in _NEEDS_DRIVER and job.no_gpu:
        with suppress(OSError):  # Windows has no such list, and no version in its names.
            memory_map = Path("/proc/self/maps").read_text(errors="replace")
            if version := version_in_file_name("libcudart", memory_map):
                return {"version": ".".join(version.split(".")[:2])}
        raise NotRun("it loads, but tells its version only where there is a driver")
    raise Stop(f"cudaRuntimeGetVersion gave error {status}")


def _cudnn(job: RunningJob) -> Document:
    return {"version": _dotted(_open(job, "cudnn").cudnnGetVersion())}


def _dotted(number: int) -> str:
    """Spell a version. cuDNN 9, TensorRT 10 and TensorRT-RTX give the minor part two digits."""
    major, rest = divmod(number, 10000 if number >= 10000 else 1000)
    return f"{major}.{rest // 100}.{rest % 100}"


def _tensorrt(job: RunningJob) -> Document:
    """Where the bindings or the locked library do not load, still say which library is there."""
    found = attempt(_load_tensorrt, job)
    if found["status"] == "done":
        return found
    name = job.document["libraries"]["tensorrt"]
    others = [re.sub(r"(?<=\.so\.)\d+$", str(major), name) for major in _TENSORRT_MAJORS]
    for file in [name, *others] if found["status"] == "failed" else [name]:
        with suppress(OSError, AttributeError):
            return {**found, "version": _ask_tensorrt(load_library(file))}
    return found


def _load_tensorrt(job: RunningJob) -> Document:
    found = {}
    if not uses_trtexec(job):
        # The import comes first, so that the name below finds the copy that Python uses.
        found["bindings"] = import_tensorrt(job).__version__
    return {**found, "version": _ask_tensorrt(_open(job, "tensorrt"))}


def _ask_tensorrt(library: ctypes.CDLL) -> str:
    version = _dotted(library.getInferLibVersion())
    if hasattr(library, "getInferLibBuildVersion"):
        version += f".{library.getInferLibBuildVersion()}"
    return version


def report(job: RunningJob, _step: Document) -> Document:
    askers = {"tensorrt": _tensorrt, "cudart": _cudart, "cudnn": _cudnn}
    found = {name: attempt(askers[name], job) for name in job.document["libraries"]}
    python = {"status": "done", "version": platform.python_version()}
    return {"components": {"python": python, **found}}
