"""Records what an export was made from, and refuses one that the manifest or the lock has left."""

import logging
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import BaseModel

from trtstack import versioned_json
from trtstack.errors import Failed
from trtstack.files import input_key, write_file
from trtstack.image.engines.layers import name_layer
from trtstack.image.plan import ImagePlan
from trtstack.image.steps import PackedStep
from trtstack.layers import metadata

log = logging.getLogger(__name__)

FILE_NAME = ".trtstack-inputs.json"
_FORMAT = 1
_AGAIN = "Export the stack again."
_SHOWN = 8
_ENGINE = "the engine "


class _Contents(BaseModel):
    """What stack.json says is installed."""

    role: str = ""
    versions: dict[str, str] = {}
    conda: dict[str, str | None] = {}
    wheels: dict[str, str | None] = {}
    archives: dict[str, str | None] = {}
    commits: dict[str, str | None] = {}

    def pins(self) -> dict[str, str | None]:
        commits = {f"the commit of {name}": commit for name, commit in self.commits.items()}
        return self.conda | self.wheels | self.archives | commits


class _Inputs(BaseModel):
    """What stack.json, which is part of the image, does not say."""

    format: int
    keys: dict[str, str]


def write(plan: ImagePlan, folder: Path) -> None:
    inputs = _Inputs(format=_FORMAT, keys=_list_keys(plan))
    write_file(folder / FILE_NAME, inputs.model_dump_json(indent=1) + "\n")


def require_fresh(plan: ImagePlan, prefix: Path, but_engines: bool = False) -> None:
    """Refuse an export that differs from the one that `export` would write now."""
    reasons = [*_compare_contents(plan, prefix)] or [*_compare_inputs(plan, prefix, but_engines)]
    if not reasons:
        return
    more = [f"and {len(reasons) - _SHOWN} more"] if len(reasons) > _SHOWN else []
    raise Failed(
        "\n  ".join([f"the export {prefix} is stale:", *reasons[:_SHOWN], *more]),
        f"Run `trtstack export --stack {plan.stack.name} --target {plan.target.name} --out DIR` "
        "again, or pass the --stack, --target and --gpu-archs that wrote it.",
    )


def _compare_contents(plan: ImagePlan, prefix: Path) -> Iterator[str]:
    path = prefix / metadata.FILE_NAME
    found = versioned_json.parse(path.read_bytes(), path, _Contents, metadata.FORMAT, _AGAIN)
    described = metadata.part(plan.target, plan.lock, plan.layers.search).inputs
    wanted = _Contents.model_validate(described)
    if found.role != wanted.role:
        yield f"its role is {found.role}, not {wanted.role}"
    for name in sorted(found.versions.keys() & wanted.versions.keys()):
        if found.versions[name] != wanted.versions[name]:
            yield f"it has {name} {found.versions[name]}, not {wanted.versions[name]}"
    # Whoever exported it may have had a file that is still pending in this lock.
    has = found.pins()
    yield from _compare(has, {name: pin or has.get(name) for name, pin in wanted.pins().items()})


def _compare_inputs(plan: ImagePlan, prefix: Path, but_engines: bool) -> Iterator[str]:
    target = plan.target
    if (path := prefix / FILE_NAME).is_file():
        found = versioned_json.parse(path.read_bytes(), path, _Inputs, _FORMAT, _AGAIN)
        has = {k: v for k, v in found.keys.items() if not (but_engines and k.startswith(_ENGINE))}
        yield from _compare(has, _list_keys(plan))
    elif keys := [key for key in ("files", "builds", "oss", "env") if getattr(target, key)]:
        said = "%s is from an earlier release, and does not say if it has today's `%s`. %s"
        log.warning(said, prefix, "`, `".join(keys), _AGAIN)


def _compare(found: Mapping[str, str | None], wanted: Mapping[str, str | None]) -> Iterator[str]:
    for name in sorted({*found, *wanted}):
        if name not in found:
            yield f"it lacks {name}"
        elif name not in wanted:
            yield f"it has {name}, which is no longer wanted"
        elif found[name] != wanted[name]:
            yield f"{name} has changed"


def _list_keys(plan: ImagePlan) -> dict[str, str]:
    """Hash the inputs of each layer that an export has, and of its activation script."""
    keys, engines = {}, {name_layer(entry): entry.name for entry in plan.target.engines}
    for step in plan.steps:
        if step.stage == "top" and step.name in engines:
            keys[f"{_ENGINE}`{engines[step.name]}`"] = step.key
        elif not isinstance(step, PackedStep):
            keys[f"the build `{step.name}`"] = step.key
        elif step.name != "metadata" and (recipe := step.recipe.for_export()).parts:
            keys[f"the layer `{step.name}`"] = recipe.key
    target = plan.target
    return keys | {"`env`": input_key(target.env), "`gpu_archs`": input_key(target.gpu_archs)}
