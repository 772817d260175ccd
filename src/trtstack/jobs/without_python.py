"""Does a job's steps from the host, for a stack that has no Python to run the runner."""

import re
from collections.abc import Sequence
from dataclasses import replace

from trtstack.jobs.runner import programs, trtexec
from trtstack.jobs.runner.context import (
    Context,
    Document,
    NotRun,
    Stop,
    attempt,
    blames_driver,
    last_lines,
)
from trtstack.jobs.runner.driver import find_gpu
from trtstack.jobs.runner.main import run_steps

_ADD_PYTHON = "that takes Python 3.8 or later in the stack"


def run_job(context: Context, old_python: str | None) -> None:
    gpu, context.no_gpu = find_gpu()
    actions = {
        "versions": lambda context, _step: _versions(context, old_python),
        "build": trtexec.build,
        "infer": trtexec.infer,
        "plugins": _plugins,
        "sample": programs.sample,
        "command": programs.command,
    }

    def do(step: Document) -> Document:
        def logged(argv: Sequence[str], workdir: str | None) -> tuple[int, str]:
            status, output = context.launch(argv, workdir)
            with (context.results_folder / f"{step['name']}.log").open("ab") as log:
                log.write(output.encode())
            return status, output

        return attempt(lambda: actions[step["kind"]](replace(context, launch=logged), step))

    run_steps(context, gpu, do)


def _mapped_files(context: Context, library: str) -> str:
    """Have the real loader load a library, and return its list of the files that it chose."""
    if context.windows:
        raise NotRun(f"{library} was not loaded: {_ADD_PYTHON}")
    argv = ["env", f"LD_PRELOAD={library}", "cat", "/proc/self/maps"]
    status, output = context.launch(argv, None)
    if blames_driver(output):
        context.need_gpu()
    if status or "cannot be preloaded" in output:
        cause = output.partition("\n")[0]
        raise Stop(f"{library} does not load: {cause}")
    return output


def _versions(context: Context, old_python: str | None) -> Document:
    def from_file_name(library: str) -> Document:
        stem = re.escape(library.partition(".so")[0])
        if found := re.search(
            rf"/{stem}\.so\.(\d+(\.\d+)+)$", _mapped_files(context, library), re.M
        ):
            return {"version": found[1]}
        raise NotRun(f"the file's name has no version, and to ask for it {_ADD_PYTHON}")

    def from_python(program: str) -> Document:
        _, output = context.launch([program, "--version"], None)
        if found := re.match(r"Python ([\d.]+)", output):
            return {"version": found[1]}
        raise Stop(f"Python does not start: {last_lines(output)}")

    def ask(library: str) -> Document:
        return attempt(lambda: from_file_name(library))

    found = {component: ask(library) for component, library in context.job["libraries"].items()}
    if old_python:
        found["python"] = attempt(lambda: from_python(old_python))
    return {"components": found}


def _plugins(context: Context, step: Document) -> Document:
    for path in context.plugin_files(step):
        _mapped_files(context, path)
    if step["registers"]:
        raise NotRun(f"it loads, but its plugins were not listed: {_ADD_PYTHON}")
    return {}
