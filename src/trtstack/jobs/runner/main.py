"""Runs a job's steps, each in a process of its own, so that a crash loses only that step."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import sys
from pathlib import Path
from typing import Callable, Sequence

from . import builder, commands, imports, inference, plugins, trtexec, versions
from .bindings import require_builder, uses_trtexec
from .driver import find_gpu
from .job import FORMAT, Document, RunningJob, attempt, describe_exit, error_lines, last_lines
from .processes import Excerpt, end_with_parent, supervise

RESULTS = "results.json"
STACK_RECORD = "stack.json"
"""What a stack holds. The results get a copy, which shows in which stack the job ran."""
_ANSWER = "step.json"


def _build(job: RunningJob, step: Document) -> Document:
    if not uses_trtexec(job):
        return builder.build(job, step)
    if job.root and not Path(trtexec.program(job)).exists():
        return trtexec.refuse_build(job, step)
    if job.no_gpu:
        require_builder(job)
    return trtexec.build(job, step)


def _infer(job: RunningJob, step: Document) -> Document:
    return (trtexec.infer if uses_trtexec(job) else inference.infer)(job, step)


_ACTIONS = {
    "versions": versions.report,
    "build": _build,
    "infer": _infer,
    "plugins": plugins.register,
    "sample": commands.sample,
    "command": commands.command,
    "import": imports.import_modules,
}


def run_steps(job: RunningJob, gpu: Document | None, do: Callable[[Document], Document]) -> None:
    """Do every step that can be done, and keep results.json current."""
    steps: Document = {}
    results = {
        "format": FORMAT,
        "job": job.document["id"],
        "inside": job.root is not None,
        "gpu": gpu,
        "steps": steps,
    }
    for step in job.document["steps"]:
        needed = steps.get(step.get("after"), {"status": "done"})
        if needed["status"] == "done":
            steps[step["name"]] = do(step)
        else:
            reason = needed["detail"] if needed["status"] == "not_run" else "there is no engine"
            steps[step["name"]] = {"status": "not_run", "detail": reason}
        draft = job.results_folder / f"{RESULTS}.tmp"
        draft.write_text(json.dumps(results), encoding="utf-8")
        draft.replace(job.results_folder / RESULTS)


def _launch(argv: Sequence[str], folder: str | None) -> tuple[int, str]:
    """Run a program. The step's log gets its output as it comes, so a timeout loses none."""
    output = bytearray()
    excerpt = Excerpt(output.extend)

    def pass_on(data: bytes) -> None:
        excerpt.add(data)
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()

    status = supervise(argv, folder, pass_on)
    assert status is not None
    excerpt.close()
    return status, output.decode(errors="replace")


def _in_this_process(job: RunningJob, name: str) -> None:
    end_with_parent()
    step = next(step for step in job.document["steps"] if step["name"] == name)
    result = attempt(_ACTIONS[step["kind"]], job, step)
    (job.results_folder / _ANSWER).write_text(json.dumps(result), encoding="utf-8")
    sys.stdout.flush()
    os._exit(0)  # TensorRT and plugins can crash while they unload, which says nothing.


def _in_own_process(job: RunningJob, step: Document) -> Document:
    argv = [sys.executable, *sys.argv, "--step", step["name"], "--no-gpu", job.no_gpu or ""]
    log, answer = job.results_folder / f"{step['name']}.log", job.results_folder / _ANSWER
    answer.unlink(missing_ok=True)
    timeout = job.time_allowed(step)
    with log.open("wb", buffering=0) as out:
        excerpt = Excerpt(out.write)
        status = supervise(argv, None, excerpt.add, timeout)
        excerpt.close()
    ending = f"did not finish in {timeout:.0f} s" if status is None else describe_exit(status)
    output = log.read_text(encoding="utf-8", errors="replace")
    result: Document = {"status": "failed", "detail": f"{ending}\n{last_lines(output)}".strip()}
    if answer.exists():
        result = json.loads(answer.read_text(encoding="utf-8"))
        answer.unlink()
    if result["status"] == "failed" and "\n" not in result["detail"]:  # The reason is in the log.
        result["detail"] = "\n".join([result["detail"], *error_lines(output)])
    print(f"{step['name']}: {result['status']}", flush=True)
    return result


def _copy_stack_record(job: RunningJob) -> None:
    copy = job.results_folder / STACK_RECORD
    copy.unlink(missing_ok=True)
    if job.root is not None:
        record = Path(job.root, STACK_RECORD)
        copy.write_bytes(record.read_bytes() if record.is_file() else b"{}")


def _read_job(folder: Path, verify: bool) -> Document:
    job: Document = json.loads((folder / "job.json").read_text(encoding="utf-8"))
    if job["format"] != FORMAT:
        sys.exit(f"job.json has format {job['format']}, and this runner reads {FORMAT}")
    for name, expected in job["files"].items() if verify else ():
        if not (folder / name).is_file() or _sha256(folder / name) != expected:
            sys.exit(f"{folder / name} is missing or changed. Copy the whole job folder again.")
    return job


def _sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        for chunk in iter(lambda: stream.read(1 << 20), b""):
            digest.update(chunk)
    return digest.hexdigest()


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description="Run this job. trtstack judges the results.")
    parser.add_argument("results", nargs="?", default=folder / "results", help="where to write")
    parser.add_argument("--step", help=argparse.SUPPRESS)
    parser.add_argument("--no-gpu", help=argparse.SUPPRESS)
    options = parser.parse_args()

    document = _read_job(folder, verify=not options.step)
    results = Path(options.results).absolute()
    results.mkdir(parents=True, exist_ok=True)
    root = os.environ.get("TRTSTACK_ROOT")
    job = RunningJob(document, folder, results, str(folder), str(results), root, _launch)
    if options.step:
        job.no_gpu = options.no_gpu or None
        _in_this_process(job, options.step)
    _copy_stack_record(job)
    gpu, symptom = find_gpu()
    job.no_gpu = None if gpu else options.no_gpu or symptom  # The host may know the cause.
    run_steps(job, gpu, lambda step: _in_own_process(job, step))
