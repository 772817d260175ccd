"""Makes the orders for `Engines`: from a manifest's entries, or from a folder of models."""

from pathlib import Path

from trtstack.engines import declared
from trtstack.engines.preparing import Order
from trtstack.engines.row import Row
from trtstack.engines.sample_files import find_files
from trtstack.engines.spec import BuildSpec
from trtstack.errors import BadInput, Failed
from trtstack.lock.model import Lock
from trtstack.manifest.model import Engine, Target
from trtstack.store.store import Store


def find_models(place: Path) -> dict[str, Path]:
    """The file, or each ONNX file in or under the folder, by its path from there."""
    fix = "Name an ONNX file, or a folder of them."
    if place.is_file():
        return {place.name: place}
    if not place.is_dir():
        raise BadInput(f"--models {place} is not a folder or a file", fix)
    if found := find_files(place, ".onnx"):
        return found
    raise BadInput(f"{place} holds no .onnx file", fix)


def order_files(models: dict[str, Path], spec: BuildSpec) -> list[Order]:
    return [Order(name, path, spec, shares_inputs=len(models) > 1) for name, path in models.items()]


def order_entry(entry: Engine, target: Target, lock: Lock, store: Store) -> Order:
    path, spec = declared.fetch_model(entry, store), declared.read_spec(entry, target, lock)
    return Order(entry.name, path, spec, declared=True, model_name=declared.name_model(entry))


def explain_failure(row: Row, fix: str = "") -> Failed:
    """The error for an engine of the manifest that was not built."""
    return Failed(
        f"the engine {row.model} did not build: {row.detail}",
        fix
        or "Correct its entry under `engines`. `trtstack engines` tries it, and builds no image.",
    )
