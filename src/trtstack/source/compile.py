"""Source builds -> layers. Each is found in the store by its inputs' hash, or compiled."""

import json
import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from trtstack import progress
from trtstack.errors import Failed
from trtstack.files import input_key
from trtstack.layers.entries import tree_entries
from trtstack.layers.metadata import BUILD_RECORD
from trtstack.layers.plan import LayerPlan
from trtstack.layers.tar import write_folder, write_tar
from trtstack.layers.workbench import Workbench
from trtstack.oci.image import Layer
from trtstack.sandbox.model import Invocation, Mount, NoSandbox, Sandbox
from trtstack.sandbox.select import image_sandbox
from trtstack.source import ccache, diagnosis
from trtstack.source.inputs import for_this_disk, input_entries, inputs_key
from trtstack.source.plan import OSS, SourceBuild
from trtstack.source.scripts import work_folder
from trtstack.store.store import Store

log = logging.getLogger(__name__)

_FORMAT = 1
_STATS = "ccache.log"


def compile_layer(
    build: SourceBuild, plan: LayerPlan, workbench: Workbench, log_folder: Path
) -> Layer:
    store, key = workbench.store, layer_key(build, plan)

    def sandbox() -> Sandbox:
        try:
            return workbench.open_once(
                "builder", lambda: image_sandbox(plan.builder_image(store), store)
            )
        except NoSandbox as error:
            raise Failed(f"cannot compile: {error.message}", error.fix) from error

    make = partial(_compile, build, key, plan, store, sandbox, log_folder)
    return store.remember(key, make, shared=True).as_layer(build.name)


def layer_key(build: SourceBuild, plan: LayerPlan) -> str:
    # A project may compile against a wheel, as PyTorch extensions do. TensorRT-OSS does not.
    builder = plan.builder_inputs(without="wheels" if build.name == OSS else "")
    return input_key("source", _FORMAT, inputs_key(build), sorted(build.gpu_archs), builder)


def _compile(
    build: SourceBuild,
    key: str,
    plan: LayerPlan,
    store: Store,
    sandbox: Callable[[], Sandbox],
    log_folder: Path,
    out: BinaryIO,
) -> None:
    system, place = plan.target.system, work_folder(build.name)
    with store.scratch() as work, store.scratch() as prefix:
        with input_entries(build, store) as entries:
            write_folder(for_this_disk(entries), work)
        if layer_key(build, plan) != key:
            raise Failed(f"the source of {build.name} changed while it was read", "Build again.")
        mounts = [
            Mount(work, place, writable=True),
            Mount(prefix, system.path(build.name), writable=True),
            ccache.mount(store),
        ]
        env = ccache.variables(plan) | {
            "GPU_ARCHS": " ".join(map(str, build.gpu_archs)),
            "CCACHE_STATSLOG": f"{place}/{_STATS}",
            # The copy is seconds old, and nothing writes to it.
            "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime",
        }
        invocation = Invocation(["bash", f"{place}/build.sh"], mounts, env, workdir="/")
        _run(build, sandbox(), invocation, log_folder / f"{build.name}.log")
        if (work / _STATS).exists():
            log.info("%s: %s", build.name, ccache.summary(work / _STATS))
        _report_tests(build.name, prefix / BUILD_RECORD)
        write_tar(tree_entries(prefix, f"{system.top}/{build.name}"), out)


def _run(build: SourceBuild, sandbox: Sandbox, invocation: Invocation, log_file: Path) -> None:
    log_file.parent.mkdir(parents=True, exist_ok=True)
    lines: list[str] = []
    with (
        log_file.open("w", encoding="utf-8", buffering=1) as kept,
        progress.track(f"compiling {build.name}", "steps") as update,
    ):

        def follow(line: str) -> None:
            lines.append(line)
            kept.write(f"{line}\n")
            if step := diagnosis.read_progress(line):
                update(*step)

        if not sandbox.run(replace(invocation, on_line=follow)).status:
            return
        error = diagnosis.first_error(lines)
        shown = f"{build.origin}/" if isinstance(build.origin, Path) else ""
        error = error.replace(f"{work_folder(build.name)}/source/", shown)
        fix = diagnosis.known_fix(error) or "`trtstack dev --source DIR` gives a quicker loop."
        raise Failed(
            f"{build.name} did not build:\n{error}", f"{fix} The whole log is in {log_file}."
        )


def _report_tests(name: str, record_file: Path) -> None:
    record = json.loads(record_file.read_bytes())
    if record["skipped"]:
        skipped = ", ".join(record["skipped"])
        log.warning("%s: ctest skipped %s. A build has no GPU; `trtstack dev` has.", name, skipped)
    elif record["ctest"] == "not_run":
        log.warning("%s: ctest did not run, since this machine cannot run its programs", name)
