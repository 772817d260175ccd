"""Bytecode that stays valid in an image: checked by hash, and compiled by the locked Python."""

import json
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from trtstack import process
from trtstack.compat.versions import parts
from trtstack.layers.conda.staging import locked_python
from trtstack.layers.entries import FILE, Entry
from trtstack.layers.recipe import Workbench
from trtstack.lock.model import Lock
from trtstack.platforms import PLATFORMS, runs_here

# What an interpreter has compiled before can show in its output, so batches never depend on the
# number of cores.
_BATCH = 400
_COMPILE = """
import json, py_compile, sys
for source, output, shown in json.loads(sys.stdin.read()):
    try:
        py_compile.compile(source, output, shown, True, 0,
                           py_compile.PycInvalidationMode.CHECKED_HASH)
    except py_compile.PyCompileError:
        pass  # Packages ship templates and test data that are not valid Python.
"""


def _compiles(lock: Lock) -> bool:
    return runs_here(PLATFORMS[lock.platform]) and parts(lock.versions.get("python", "")) >= (3, 7)


def python_inputs(lock: Lock) -> object:
    """What a part that holds Python code depends on."""
    own = (p for p in lock.conda if p.name == "python" and p.platform == lock.platform)
    return [p.sha256 for p in own], _compiles(lock)


def with_bytecode(entries: Iterable[Entry], workbench: Workbench, folder: Path) -> list[Entry]:
    """The entries with fresh bytecode. What packages ship is checked by time, and so is stale."""
    system = workbench.target.system
    kept = [entry for entry in entries if "/__pycache__/" not in f"{entry.path}/"]
    if not _compiles(workbench.lock):
        return kept
    library = system.site_packages(workbench.lock.versions["python"]).rpartition("/")[0]
    sources = sorted(
        (entry.path, entry.content)
        for entry in kept
        if entry.content is not None
        and entry.path.endswith(".py")
        and entry.path.startswith(f"{system.top}/env/{library}/")
    )
    output = folder / "bytecode"
    output.mkdir(exist_ok=True)
    jobs = []
    for number, (path, content) in enumerate(sources):
        if isinstance(content, bytes):
            (output / f"{number}.py").write_bytes(content)
            content = output / f"{number}.py"
        shown = system.path(path.removeprefix(system.top), workbench.root)
        jobs.append((str(content), str(output / f"{number}.pyc"), shown))

    def compile_batch(start: int) -> None:
        process.run(
            [locked_python(workbench), "-sSB", "-W", "ignore", "-c", _COMPILE],
            cwd=output,
            stdin=json.dumps(jobs[start : start + _BATCH]),
            env={"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "SYSTEMROOT": os.getenv("SYSTEMROOT")},
            inherit_env=False,
        )

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_batch, range(0, len(jobs), _BATCH)))

    suffix = ".cpython-{}{}.pyc".format(*parts(workbench.lock.versions["python"]))
    for (path, _), (_, compiled, _) in zip(sources, jobs, strict=True):
        if Path(compiled).exists():
            parent, _, name = path.rpartition("/")
            cached = f"{parent}/__pycache__/{name.removesuffix('.py')}{suffix}"
            kept.append(Entry(cached, Path(compiled), mode=FILE))
    return kept
