"""Every check that applies to a stack, run here or on a GPU elsewhere."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from trtstack.checks import Check
from trtstack.files import write_file
from trtstack.jobs.execution import executed
from trtstack.jobs.job import Job
from trtstack.jobs.results import Results, read_results
from trtstack.jobs.subject import ImageSubject, Subject
from trtstack.lock.model import Lock
from trtstack.manifest.model import Command, Target
from trtstack.oci.image import Image
from trtstack.store.store import Store
from trtstack.validate import build_checks, versions
from trtstack.validate.verdicts import Planned, Verdict, verdict_of

LOG_FILE = "validation.log"
_STEP_TIMEOUT = 3600


def validate_image(
    target: Target, lock: Lock, image: Image, store: Store, folder: Path, require_gpu: bool = False
) -> list[Check]:
    """TensorRT's and the commands' whole output goes to a log in `folder`."""
    return Suite(ImageSubject(target, lock, store, image)).run(folder, require_gpu)


class Suite:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.job = job = Job(subject, _STEP_TIMEOUT)
        self._planned = versions.plan(job)
        if subject.target.tensorrt:
            from trtstack.validate import model_checks  # It imports numpy and onnx.

            self._planned += model_checks.plan(job)
        self._planned.append(_here("libraries", subject.libraries_check))
        if builds := build_checks.source_builds(subject):
            self._planned.append(
                _here("gpu-archs", lambda: build_checks.gpu_archs_check(subject, builds))
            )
            self._planned += build_checks.plan_plugins(job, builds) + build_checks.plan_sample(
                job, builds
            )
        for number, command in enumerate(subject.target.validation.commands, 1):
            self._planned.append(_plan_command(job, f"command-{number}", command))

    def run(
        self, folder: Path, require_gpu: bool = False, elsewhere: Path | None = None
    ) -> list[Check]:
        """`elsewhere` holds this job's results from another machine, which complete ours."""
        theirs = read_results(elsewhere, self.job) if elsewhere else None
        with executed(self.job, "validation") as ours:
            _keep_logs(self.job, ours, folder / LOG_FILE)
            checks = [planned.check(ours) for planned in self._planned]
        if theirs:
            pairs = zip(checks, self._planned, strict=True)
            checks = [_completed(check, planned.check(theirs)) for check, planned in pairs]
        return _all_required(checks) if require_gpu else checks


def _here(name: str, check: Callable[[], Check]) -> Planned:
    """A check that reads files and runs nothing, so that no results change it."""
    once = functools.cache(check)
    return Planned(name, lambda _results: (once().status, once().detail))


def _plan_command(job: Job, step: str, command: Command) -> Planned:
    if not isinstance(command.run, str):
        job.add_step(step, "command", argv=list(command.run))
    elif job.subject.target.system.os == "windows":
        lines = ["@echo off", "chcp 65001 >nul", *command.run.splitlines(), ""]
        job.add_step(
            step, "command", script=job.add_file(f"{step}.cmd", "\r\n".join(lines).encode())
        )
    else:
        job.add_step(
            step, "command", script=job.add_file(f"{step}.sh", f"{command.run}\n".encode())
        )

    def judge(results: Results) -> Verdict:
        return verdict_of(results.steps[step], lambda done: ("passed", done.detail))

    return Planned(command.name, judge)


def _keep_logs(job: Job, results: Results, path: Path) -> None:
    logs = [results.folder / f"{step['name']}.log" for step in job.steps]
    parts = [f"== {log.stem}\n".encode() + log.read_bytes() for log in logs if log.exists()]
    write_file(path, b"\n".join(parts))


def _completed(ours: Check, theirs: Check) -> Check:
    """A failure on either machine stands."""
    return ours if ours.status == "failed" or theirs.status == "not_run" else theirs


def _all_required(checks: Sequence[Check]) -> list[Check]:
    return [
        replace(check, status="failed", detail=f"not run, with --require-gpu: {check.detail}")
        if check.status == "not_run"
        else check
        for check in checks
    ]
