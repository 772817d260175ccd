"""Reads and writes raw little-endian tensors, without numpy."""

from __future__ import annotations

import math
import struct
from typing import Sequence

from .job import Document, RunningJob, Stop

_CODES = {
    "float32": "f",
    "float16": "e",
    "float64": "d",
    "int64": "q",
    "int32": "i",
    "int8": "b",
    "uint8": "B",
    "bool": "?",
}
DTYPES = tuple(_CODES)


def byte_size(dtype: str, shape: Sequence[int]) -> int:
    return struct.calcsize(f"<{math.prod(shape)}{_CODES[dtype]}")


def pack(dtype: str, values: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(values)}{_CODES[dtype]}", *values)


def read_input(job: RunningJob, tensor: Document, batch: int, dtype: str) -> bytes:
    """One batch of a job's input, in the type that the engine wants."""
    size = byte_size(tensor["dtype"], tensor["shape"])
    with (job.folder / tensor["file"]).open("rb") as stream:
        stream.seek(batch * size)
        data: bytes = stream.read(size)
    if dtype == tensor["dtype"]:
        return data
    values = struct.unpack(f"<{math.prod(tensor['shape'])}{_CODES[tensor['dtype']]}", data)
    try:
        return pack(dtype, values)
    except (struct.error, OverflowError):
        raise Stop(f"input {tensor['name']} is {tensor['dtype']}, not {dtype}") from None


class Outputs:
    """Gathers each output's batches, end to end, in a file of the results."""

    def __init__(self, job: RunningJob, step: Document) -> None:
        self._folder, self._step = job.results_folder, step["name"]
        self._tensors: dict[str, Document] = {}

    def add(self, name: str, dtype: str, shape: Sequence[int], data: bytes) -> None:
        first = name not in self._tensors
        if first:
            file = f"{self._step}.{len(self._tensors)}.raw"
            self._tensors[name] = {"name": name, "dtype": dtype, "shape": list(shape), "file": file}
        with (self._folder / self._tensors[name]["file"]).open("wb" if first else "ab") as out:
            out.write(data)

    def described(self) -> list[Document]:
        return list(self._tensors.values())
