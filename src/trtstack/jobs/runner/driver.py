"""As much of the CUDA driver API as buffers, a stream and a stopwatch need."""

from __future__ import annotations

import ctypes
import sys
from ctypes import byref, c_char_p, c_float, c_int, c_size_t, c_uint64, c_void_p
from typing import Callable

from .job import Document, Stop

_COMPUTE_CAPABILITY = (75, 76)  # CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR


def load_library(name: str) -> ctypes.CDLL:
    """Load as a program would. Left alone, Python on Windows does not search PATH."""
    return ctypes.CDLL(name, winmode=0)


class Driver:
    """The first visible GPU. Its memory is freed when the step's process ends."""

    def __init__(self) -> None:
        name = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
        try:
            self._library = load_library(name)
        except OSError:
            raise Stop(f"no NVIDIA driver ({name})") from None
        self._device, self._stream = c_int(), c_void_p()
        self._start, self._end = c_void_p(), c_void_p()
        self._call("cuInit", 0)
        self._call("cuDeviceGet", byref(self._device), 0)

    def _call(self, function: str, *arguments: object) -> None:
        status = getattr(self._library, function)(*arguments)
        if status:
            name = c_char_p()
            self._library.cuGetErrorName(status, byref(name))
            raise Stop(f"{function} gave {name.value.decode() if name.value else status}")

    def describe(self) -> Document:
        name = ctypes.create_string_buffer(256)
        self._call("cuDeviceGetName", name, len(name), self._device)
        major, minor = c_int(), c_int()
        for value, attribute in zip((major, minor), _COMPUTE_CAPABILITY):
            self._call("cuDeviceGetAttribute", byref(value), attribute, self._device)
        return {"name": name.value.decode(), "sm": major.value * 10 + minor.value}

    def open_stream(self) -> int:
        """A stream in the primary context, which is the one that TensorRT uses."""
        context = c_void_p()
        self._call("cuDevicePrimaryCtxRetain", byref(context), self._device)
        self._call("cuCtxSetCurrent", context)
        self._call("cuStreamCreate", byref(self._stream), 0)
        for event in (self._start, self._end):
            self._call("cuEventCreate", byref(event), 0)
        return self._stream.value or 0

    def allocate(self, size: int) -> int:
        address = c_uint64()
        self._call("cuMemAlloc_v2", byref(address), c_size_t(max(size, 1)))
        return address.value

    def upload(self, address: int, data: bytes) -> None:
        self._call("cuMemcpyHtoD_v2", c_uint64(address), data, c_size_t(len(data)))

    def download(self, address: int, size: int) -> bytes:
        data = ctypes.create_string_buffer(size)
        self._call("cuMemcpyDtoH_v2", data, c_uint64(address), c_size_t(size))
        return data.raw

    def time(self, enqueue: Callable[[], None]) -> float:
        """Wait for the work that `enqueue` puts on the stream, and return its milliseconds."""
        self._call("cuEventRecord", self._start, self._stream)
        enqueue()
        self._call("cuEventRecord", self._end, self._stream)
        self._call("cuStreamSynchronize", self._stream)
        elapsed = c_float()
        self._call("cuEventElapsedTime", byref(elapsed), self._start, self._end)
        return elapsed.value

    def free_memory(self) -> int:
        free, total = c_size_t(), c_size_t()
        self._call("cuMemGetInfo_v2", byref(free), byref(total))
        return free.value


def find_gpu() -> tuple[Document | None, str | None]:
    """The GPU, or why there is none."""
    try:
        return Driver().describe(), None
    except Stop as stop:
        return None, str(stop)
