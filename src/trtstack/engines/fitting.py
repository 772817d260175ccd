"""Whether an engine, by its record, can load in a stack or on a GPU."""

from collections.abc import Iterator
from pathlib import Path

from trtstack.compat.situation import sms
from trtstack.compat.versions import below, starts
from trtstack.engines.record import EngineRecord, read_record, record_path
from trtstack.errors import BadInput, Failed
from trtstack.files import sha256_file
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target
from trtstack.tensorrt.products import PRODUCTS

_FIRST_AMPERE = 80


def runs_on(record: EngineRecord, sm: int) -> bool:
    """Whether the engine was built for this kind of GPU, as far as its record says."""
    if not PRODUCTS[record.flavor].needs_gpu:
        return sm in record.gpu_archs or not record.gpu_archs
    if "ampere_plus" in record.flags:
        return sm >= _FIRST_AMPERE
    return not record.gpu or record.gpu.sm == sm


def spell_gpus(record: EngineRecord) -> str:
    """The GPUs for which `runs_on` holds."""
    if record.gpu_archs or not record.gpu:
        return sms(record.gpu_archs)
    if "ampere_plus" in record.flags:
        return f"SM {_FIRST_AMPERE} and later"
    return f"{record.gpu.name} (SM {record.gpu.sm})"


def explain_other_gpus(record: EngineRecord, target: Target) -> str | None:
    """Say which GPUs the engine is for, if none of them is in `gpu_archs`."""
    if not target.gpu_archs or any(runs_on(record, sm) for sm in target.gpu_archs):
        return None
    return f"for {spell_gpus(record)}, and gpu_archs has {sms(target.gpu_archs)}"


def loads_in(record: EngineRecord, version: str) -> bool:
    """Whether this release of the engine's own product reads it."""
    if "version_compatible" in record.flags:  # How much later it may be is TensorRT's to say.
        return not below(version, record.tensorrt)
    return starts(version, record.tensorrt) or starts(record.tensorrt, version)


def require_fitting(files: list[Path], target: Target, lock: Lock) -> None:
    """Refuse the engines among `files` whose records say that they cannot load in the stack."""
    faults = [
        f"{engine} {fault}"
        for engine in files
        if (record := _find_record(engine))
        for fault in _list_faults(engine, record, target, lock)
    ]
    if faults:
        raise Failed(
            "\n  ".join(["`files` holds an engine that does not fit the stack:", *faults]),
            "Build it again with `trtstack engines`, or declare it under `engines` in the "
            "manifest, which keeps it current.",
        )


def _find_record(engine: Path) -> EngineRecord | None:
    """A JSON file of that name may be another program's."""
    try:
        return read_record(engine) if engine.suffix != ".json" else None
    except BadInput:
        if b'"engine_sha256"' in record_path(engine).read_bytes():
            raise
        return None


def _list_faults(engine: Path, record: EngineRecord, target: Target, lock: Lock) -> Iterator[str]:
    product, version = PRODUCTS[record.flavor], lock.versions.get("tensorrt")
    if not target.tensorrt or not version:
        return  # The image may get its TensorRT in a way that the manifest does not show.
    if sha256_file(engine) != record.engine_sha256:
        yield "is not the file that its record describes"
    elif target.tensorrt.flavor != record.flavor or not loads_in(record, version):
        ours = f"{PRODUCTS[target.tensorrt.flavor].title} {version}"
        yield f"was built with {product.title} {record.tensorrt}, and the stack has {ours}"
    elif product.needs_gpu and record.platform != target.platform:
        yield f"was built on {record.platform}, and the stack is for {target.platform}"
    elif misfit := explain_other_gpus(record, target):
        yield f"is {misfit}"
