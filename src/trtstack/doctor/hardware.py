"""This machine's GPUs, driver and CPU."""

import csv
import ctypes
import re
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from trtstack import process
from trtstack.errors import Failed
from trtstack.files import decode_text
from trtstack.manifest.gpus import find_gpu

_PF_AVX_INSTRUCTIONS_AVAILABLE = 39
_TIMEOUT = 20


class Gpu(BaseModel, frozen=True):
    """One GPU of a machine, as its driver names it."""

    name: str
    sm: int


@dataclass(frozen=True)
class Hardware:
    """A machine's GPUs, driver and CPU. None is for what could not be learned."""

    gpus: tuple[Gpu, ...] = ()
    driver: str | None = None
    avx: bool | None = None


UNKNOWN = Hardware()


def this_hardware() -> Hardware:
    # An old driver refuses a query that names compute_cap.
    rows = _query("name,driver_version,compute_cap") or _query("name,driver_version")
    gpus = tuple(Gpu(name=name, sm=sm) for name, _, *rest in rows if (sm := _find_sm(name, rest)))
    kernel = re.search(r"Module.*?(\d+\.\d+[.\d]*)", _read_proc("driver/nvidia/version"))
    return Hardware(gpus, rows[0][1] if rows else kernel and kernel[1], _has_avx())


def _query(fields: str) -> list[list[str]]:
    if not (program := shutil.which("nvidia-smi")):
        return []
    try:
        argv = [program, f"--query-gpu={fields}", "--format=csv,noheader"]
        lines = process.run(argv, timeout=_TIMEOUT).stdout.splitlines()
    except Failed:
        return []
    rows = csv.reader(lines, skipinitialspace=True)
    return [row for row in rows if row[1:] and re.fullmatch(r"\d+(\.\d+)+", row[1])]


def _find_sm(name: str, capability: list[str]) -> int | None:
    for text in (*capability, name):
        with suppress(ValueError):
            if gpu := find_gpu(text):
                return gpu.sm
    return None


def _read_proc(name: str) -> str:
    try:
        return decode_text(Path("/proc", name).read_bytes())
    except OSError:
        return ""


def _has_avx() -> bool | None:
    if sys.platform == "win32":
        return bool(
            ctypes.windll.kernel32.IsProcessorFeaturePresent(_PF_AVX_INSTRUCTIONS_AVAILABLE)
        )
    flags = re.search(r"^flags\s*:(.*)", _read_proc("cpuinfo"), re.MULTILINE)
    return "avx" in flags[1].split() if flags else None
