"""The manifest's `engines`: their models, their options, and which are locked artefacts."""

import functools
import json
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from trtstack.compat import engines as abilities
from trtstack.doctor.hardware import Gpu
from trtstack.engines.record import EngineRecord, join_model_hashes
from trtstack.engines.sample_files import hash_inputs
from trtstack.engines.spec import BuildSpec
from trtstack.errors import BadInput
from trtstack.files import canonical_json
from trtstack.lock.local_files import file_hash, is_remote
from trtstack.lock.model import Lock
from trtstack.manifest.model import Engine, Target
from trtstack.store.model import Download
from trtstack.store.store import Store

FOLDER = "engines"
"""Under <root>."""


def place_of(entry: Engine) -> str:
    """The engine's path under <root>."""
    return f"{FOLDER}/{entry.name}.engine"


def is_pinned(entry: Engine, target: Target, lock: Lock) -> bool:
    """Whether the engine is built once and pinned, as no machine can be sure to make it again."""
    assert target.tensorrt, "a manifest with engines has TensorRT"
    if target.tensorrt.flavor == "full" or target.system.built_by_docker:
        return True
    return entry.precision == "int8" and abilities.int8_needs_gpu(lock.versions["tensorrt"])


def choose_archs(target: Target, lock: Lock) -> tuple[int, ...]:
    """The SMs that go to the builder. Full TensorRT builds for the GPU that it finds."""
    is_rtx = target.tensorrt and target.tensorrt.flavor == "rtx"
    return abilities.choose_rtx_archs(lock.versions["tensorrt"], target.gpu_archs) if is_rtx else ()


def read_spec(entry: Engine, target: Target, lock: Lock) -> BuildSpec:
    """The entry's options as they are written, with what else decides the engine's bytes."""
    calibration = hash_inputs(entry.inputs) if entry.precision == "int8" and entry.inputs else None
    more = {"gpu_archs": choose_archs(target, lock), "calibration": calibration}
    return BuildSpec.of(entry).model_copy(update=more)


def make_record(
    entry: Engine,
    target: Target,
    lock: Lock,
    engine_sha256: str,
    plugins: dict[str, str],
    gpu: Gpu | None = None,
) -> EngineRecord:
    """The record that an image holds. It has no measurement, which would differ each time."""
    assert target.tensorrt, "a manifest with engines has TensorRT"
    return EngineRecord(
        model=name_model(entry),
        model_sha256=hash_model(entry),
        engine_sha256=engine_sha256,
        options=json.loads(canonical_json(read_spec(entry, target, lock).record_options())),
        tensorrt=lock.versions["tensorrt"],
        flavor=target.tensorrt.flavor,
        platform=target.platform,
        gpu=gpu,
        plugins=dict(sorted(plugins.items())),
    )


def name_model(entry: Engine) -> str:
    """The name of the model's file."""
    url = entry.model.url
    return PurePosixPath(unquote(urlsplit(url).path)).name if is_remote(url) else Path(url).name


def list_downloads(entry: Engine) -> list[Download]:
    """The model, unless it is a local file, which travels with the workspace."""
    model = entry.model
    return [Download(name_model(entry), model.sha256, model.url)] if is_remote(model.url) else []


def fetch_model(entry: Engine, store: Store) -> Path:
    """Download or find the model. A local one stays where it is, beside its external weights."""
    if downloads := list_downloads(entry):
        return store.get(downloads[0]).path
    return _find_local(entry)


def hash_model(entry: Engine) -> str:
    """Hash the model and its external weights, with no download."""
    if is_remote(entry.model.url):
        return entry.model.sha256 or ""
    path = _find_local(entry)
    if entry.model.sha256 not in (None, found := file_hash(path)):
        message = f"engines.{entry.name}: {path} has sha256 {found}, not {entry.model.sha256}"
        raise BadInput(message, "Restore the file, or correct `sha256`.")
    weights = _list_weights(entry.name, path, found)
    if lost := [file for file in weights if not file.is_file()]:
        raise BadInput(
            f"engines.{entry.name}: its weights, {lost[0]}, are missing", "Restore them."
        )
    return join_model_hashes(found, [*map(file_hash, weights)])


@functools.cache
def _list_weights(name: str, path: Path, _sha256: str) -> list[Path]:
    """A model's external weights. It is parsed once for each content that it has."""
    from trtstack.engines import onnx_file  # noqa: PLC0415 (onnx)

    try:
        return [place for _, place in onnx_file.describe(path).weights]
    except onnx_file.BadModel as error:
        raise BadInput(f"engines.{name}: {path}: {error}", "Correct the model.") from None


def _find_local(entry: Engine) -> Path:
    if (path := Path(entry.model.url)).is_file():
        return path
    raise BadInput(
        f"engines.{entry.name}: the model {entry.model.url} is not a file",
        "Put it there, or correct the path, which starts at the manifest's folder.",
    )
