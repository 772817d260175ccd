"""Why an engine will not load here, from the record beside it."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

from trtstack.checks import Severity
from trtstack.compat.tables import fact
from trtstack.compat.versions import parts as numbers
from trtstack.doctor.diagnosis import Copy, Destination
from trtstack.doctor.finding import Finding, list_first
from trtstack.doctor.hardware import Hardware
from trtstack.doctor.libraries.versions import Version
from trtstack.engines.fitting import loads_in, runs_on, spell_gpus
from trtstack.engines.record import EngineRecord, read_record, record_path
from trtstack.errors import BadInput
from trtstack.files import sha256_file
from trtstack.platforms import PlatformName
from trtstack.tensorrt.products import PRODUCTS

_Reason = tuple[Severity, str, str]
_REBUILD = "Build it again from the ONNX file where it is to run, with `trtstack engines`"


def _require_record(engine: Path) -> EngineRecord:
    if not engine.is_file():
        raise BadInput(f"--engine: {engine} is not a file", "Name an engine file.")
    if record := read_record(engine):
        return record
    raise BadInput(
        f"{engine} has no record beside it ({record_path(engine).name})",
        "Copy that file along with the engine. `trtstack engines` writes it.",
    )


def explain(engine: Path, destination: Destination) -> Iterator[Finding]:
    record = _require_record(engine)
    reasons = {
        "engine": _check_file(engine, record, destination.platform),
        "tensorrt": _check_tensorrt(record, destination.copies),
        "gpu": _check_gpu(record, destination.hardware),
        "plugins": _check_plugins(record),
    }
    for subject, found in reasons.items():
        for severity, message, fix in found:
            yield Finding(severity, subject, str(engine), f"{engine.name} {message}", fix)


def _check_file(engine: Path, record: EngineRecord, platform: PlatformName) -> Iterator[_Reason]:
    if sha256_file(engine) != record.engine_sha256:
        message = "is not the file that its record describes: it is cut short, damaged or replaced."
        yield "error", message, "Copy the engine and its record again, as binary files."
    if record.platform != platform:
        severity: Severity = "error" if PRODUCTS[record.flavor].needs_gpu else "warning"
        message = f"was built on {record.platform}, and this is {platform}."
        yield severity, message, f"{_REBUILD}."


def _check_tensorrt(record: EngineRecord, here: Sequence[Copy]) -> Iterator[_Reason]:
    title = PRODUCTS[record.flavor].title
    built, wanted = f"was built with {title} {record.tensorrt}", Version(numbers(record.tensorrt))
    fix = f"{_REBUILD}, or load it with {title} {record.tensorrt} (--stack compares with a stack)."
    copies = [copy for copy in here if copy.title.startswith("TensorRT")]
    if not copies:
        yield "error", f"{built}, and no TensorRT is installed here.", fix
    fitting = [
        copy
        for copy in copies
        if copy.title == title
        and (
            not copy.version.differs(wanted)
            or loads_in(record, ".".join(map(str, copy.version.parts)))
        )
    ]
    for copy in copies:
        theirs = f"{copy.title} {copy.version} ({copy.path})"
        if copy not in fitting:
            message = f"{built}, and will not load in {theirs}: an engine is tied to its version."
            yield "warning" if fitting else "error", message, fix
        elif len(copy.version.parts) < 3:
            yield "warning", f"{built}, and the full version of {theirs} is not known.", fix


def _check_gpu(record: EngineRecord, hardware: Hardware) -> Iterator[_Reason]:
    built, tied = record.gpu, PRODUCTS[record.flavor].needs_gpu
    if not hardware.gpus:
        wanted = f"a GPU of SM {built.sm}" if built and tied else "a GPU"
        message = f"needs {wanted} to load, and nvidia-smi shows none here."
        yield "warning", message, "Install the NVIDIA driver. In a container, pass `--gpus all`."
        return
    ours = list_first([f"{gpu.name} (SM {gpu.sm})" for gpu in hardware.gpus])
    if not tied:
        yield from _check_rtx_gpu(record, hardware, ours)
        if not any(runs_on(record, gpu.sm) for gpu in hardware.gpus):
            message = f"was built for {spell_gpus(record)}, and this machine has {ours}."
            yield "error", message, "Add its SM to `gpu_archs`, and build the engine again."
    elif built and built not in hardware.gpus:
        message = f"was built on {built.name} (SM {built.sm}), and this machine has {ours}. "
        if any(runs_on(record, gpu.sm) for gpu in hardware.gpus):
            yield "warning", message + "It loads, but was tuned for another model.", f"{_REBUILD}."
        else:
            yield "error", message + "An engine is tied to its compute capability.", f"{_REBUILD}."


def _check_rtx_gpu(record: EngineRecord, hardware: Hardware, ours: str) -> Iterator[_Reason]:
    """Check that the release runs on a GPU here. It compiles an engine as it loads it."""
    lowest, highest = fact("tensorrt", "rtx_sm", record.tensorrt).value or (0, math.inf)
    refused = fact("tensorrt", "rtx_sm_refused", record.tensorrt).value or ()
    if not any(lowest <= gpu.sm <= highest and gpu.sm not in refused for gpu in hardware.gpus):
        message = f"is for TensorRT-RTX {record.tensorrt}, which does not run on {ours}."
        yield "error", message, "Use an RTX GPU, or build it with full TensorRT."


def _check_plugins(record: EngineRecord) -> Iterator[_Reason]:
    if record.plugins:
        message = f"was built with the plugin libraries {', '.join(record.plugins)} loaded."
        yield "info", message, "Load the same ones before the engine, if it uses their layers."
