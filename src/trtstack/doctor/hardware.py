"""This machine's GPUs, driver and CPU."""

import csv
import ctypes
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from trtstack import process
from trtstack.errors import Failed

_PF_AVX_INSTRUCTIONS_AVAILABLE = 39
_TIMEOUT = 20


class Gpu(BaseModel, frozen=True):
    """One GPU of a machine, as its driver names it."""

    name: str
    sm: int


@dataclass(frozen=True)
class Hardware:
    """None is for what could not be learned."""

    gpus: tuple[Gpu, ...] = ()
    driver: str | None = None
    avx: bool | None = None


UNKNOWN = Hardware()


def this_hardware() -> Hardware:
    # An old driver refuses a query that names compute_cap.
    rows = _query("name,driver_version,compute_cap") or _query("name,driver_version")
    gpus = tuple(Gpu(name=name, sm=sm) for name, _, *rest in rows if (sm := _sm(name, rest)))
    kernel = re.search(r"Module.*?(\d+\.\d+[.\d]*)", _proc("driver/nvidia/version"))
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


def _sm(name: str, capability: list[str]) -> int | None:
    from trtstack.manifest.gpus import find_gpu

    for text in (*capability, name):
        try:
            if gpu := find_gpu(text):
                return gpu.sm
        except ValueError:
            continue
    return None


def _proc(name: str) -> str:
    try:
        return Path("/proc", name).read_text("utf-8", errors="replace")
    except OSError:
        return ""


def _has_avx() -> bool | None:
    if sys.platform == "win32":
        return bool(
            ctypes.windll.kernel32.IsProcessorFeaturePresent(_PF_AVX_INSTRUCTIONS_AVAILABLE)
        )
    flags = re.search(r"^flags\s*:(.*)", _proc("cpuinfo"), re.MULTILINE)
    return "avx" in flags[1].split() if flags else None
