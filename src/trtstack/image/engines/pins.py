"""Keeps the lock's engine pins true to the manifest, and their bytes in the store.

The lock itself cannot: a pin depends on the model and on the plugins' sources.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from trtstack.compat.versions import series
from trtstack.doctor.hardware import Gpu
from trtstack.engines import declared
from trtstack.engines.fitting import explain_other_gpus
from trtstack.engines.record import EngineRecord
from trtstack.errors import BadInput, Failed
from trtstack.files import input_key
from trtstack.lock import locking
from trtstack.lock.model import Lock
from trtstack.lock.pins import EnginePin, GitPin
from trtstack.manifest.model import Engine, Stack, Target
from trtstack.source.inputs import read_local
from trtstack.source.plan import SourceBuild, source_builds
from trtstack.store.store import Store

log = logging.getLogger(__name__)


def _list_plugin_builds(target: Target, lock: Lock) -> list[SourceBuild]:
    return [build for build in source_builds(target, lock) if build.name in target.plugin_builds]


def _describe_plugins(target: Target, lock: Lock) -> Iterator[object]:
    """Their sources and options. Compilers are left out, since `lock --update` moves those."""
    options = {build.name: build.options for build in target.builds}
    options |= {"oss": target.oss.options} if target.oss else {}
    for build in _list_plugin_builds(target, lock):
        local = read_local(replace(build, portable=True))
        commit = build.origin.commit if isinstance(build.origin, GitPin) else None
        files = [(one.path, one.sha256, one.link) for one in local.entries if not one.is_folder]
        yield (
            build.name,
            commit,
            files,
            [text.hex() for _, text in local.patches],
            options[build.name],
        )


def find_pin(entry: Engine, target: Target, lock: Lock) -> EnginePin:
    """The lock's pin if it is of what the manifest now asks for, and otherwise a pending one.

    What is hashed here is part of the lock's format.
    """
    assert target.tensorrt, "a manifest with engines has TensorRT"
    model, options = declared.hash_model(entry), declared.read_spec(entry, target, lock)
    cuda = series(lock.versions.get("cuda", ""), 1)
    tensorrt = target.tensorrt.flavor, lock.versions["tensorrt"], cuda, target.platform
    key = input_key(model, options.record_options(), tensorrt, [*_describe_plugins(target, lock)])
    wanted = EnginePin(entry.name, declared.name_model(entry), model, key)
    for pin in lock.engines:
        if (pin.name, pin.key) == (wanted.name, key) and pin.sha256:
            current = replace(pin, model=wanted.model, model_sha256=model)
            if not explain_other_gpus(describe(entry, current, target, lock), target):
                return current
    return wanted


def list_pins(target: Target, lock: Lock) -> tuple[EnginePin, ...]:
    pinned = (entry for entry in target.engines if declared.is_pinned(entry, target, lock))
    return tuple(find_pin(entry, target, lock) for entry in pinned)


def describe(entry: Engine, pin: EnginePin, target: Target, lock: Lock) -> EngineRecord:
    """The record of a pinned engine, which follows from the manifest and the lock alone."""
    gpu = Gpu(name=pin.gpu, sm=pin.sm) if pin.gpu and pin.sm else None
    return declared.make_record(entry, target, lock, pin.sha256 or "", pin.plugins, gpu)


def require_gpu_fits(entry: Engine, target: Target, lock: Lock, gpu: Gpu | None) -> None:
    """Refuse to pin an engine from a GPU that the target is not for."""
    record = declared.make_record(entry, target, lock, "", {}, gpu)
    if misfit := explain_other_gpus(record, target):
        raise Failed(
            f"the engine {entry.name} cannot be pinned from this GPU: it would be {misfit}",
            "Build it on a GPU of `gpu_archs`, or give this one a target of its own.",
        )


def list_changes(target: Target, lock: Lock) -> list[str]:
    """Why the lock's engine pins are stale."""
    old = {pin.name: pin for pin in lock.engines}
    new = {pin.name: pin for pin in list_pins(target, lock)}
    changes = [f"engines: added {name}" for name in new if name not in old]
    changes += [f"engines: removed {name}" for name in old if name not in new]
    for name in (name for name in new if old.get(name, new[name]) != new[name]):
        is_same_model = (old[name].model, old[name].model_sha256) == (
            new[name].model,
            new[name].model_sha256,
        )
        what = "options, plugins, GPUs or TensorRT have" if is_same_model else "model has"
        changes.append(f"the engine {name}: its {what} changed")
    return changes


def refresh(stack: Stack, target: Target, lock: Lock, locked: bool = False) -> Lock:
    """Make a pin pending where its engine is out of date. `locked` refuses instead."""
    if not (changes := list_changes(target, lock)):
        return lock
    if target.gpu_archs != next(t.gpu_archs for t in stack.targets if t.name == target.name):
        raise BadInput(
            f"with --gpu-archs, the pinned engines do not serve: {'; '.join(changes)}",
            "Give these GPUs a target of their own, and lock it.",
        )
    if locked:
        raise locking.unfit(stack, target, replace(locking.state(stack, target), reasons=changes))
    log.info("locking %s (%s): %s", stack.name, target.name, "; ".join(changes))
    return locking.write_engines(stack, target, lock, list_pins(target, lock))


def fill(
    stack: Stack,
    target: Target,
    lock: Lock,
    name: str,
    file: Path,
    record: EngineRecord,
    store: Store,
) -> Lock:
    """Pin the engine in `file`. Its bytes cannot be made again, so `gc` spares them."""
    entry = next(entry for entry in target.engines if entry.name == name)
    pending = next(pin for pin in lock.engines if pin.name == name)
    require_gpu_fits(entry, target, lock, record.gpu)
    if find_pin(entry, target, lock) != pending or record.model_sha256 != pending.model_sha256:
        raise Failed(f"what the engine {name} is made from changed meanwhile", "Build again.")
    blob, gpu = store.add(file), record.gpu
    filled = replace(pending, sha256=blob.sha256, plugins=record.plugins)
    filled = replace(filled, gpu=gpu.name, sm=gpu.sm) if gpu else filled
    gather(filled, store)
    log.info("pinned %s to %s%s", filled, blob.sha256, f", built on {gpu.name}" if gpu else "")
    pins = tuple(filled if pin == pending else pin for pin in lock.engines)
    return locking.write_engines(stack, target, lock, pins)


def gather(pin: EnginePin, store: Store) -> None:
    """Exchange a pinned engine with the shared cache, which is the only place that may have it."""
    if not pin.sha256:
        return
    key = input_key("engine", pin.sha256)
    if blob := store.blobs.find(pin.sha256):
        store.blobs.point(key, blob)
    if (blob := store.recall(key, shared=True)) and blob.sha256 == pin.sha256:
        store.by_hand.keep(blob)


def explain_pending(pins: list[EnginePin], target: Target, locked: bool = False) -> Failed:
    """The error for engines that are still to be built and pinned."""
    names = ", ".join(map(str, pins))
    where = "on Windows" if target.system.built_by_docker else "on a GPU"
    flags = f"--stack {target.stack} --target {target.name}"
    task = f"engines {flags} --prefix EXPORT" if target.system.built_by_docker else f"build {flags}"
    return Failed(
        f"--locked refuses pending pins: {names}"
        if locked
        else f"{names}: pending in the lock, and can be built only {where}",
        f"Run `trtstack {task}` {where}, or take the work there with `trtstack engines {flags} "
        "--job-out DIR` and bring it back with --results. Then commit the lock.",
    )
