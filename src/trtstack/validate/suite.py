"""Every check that applies to a stack, run here or on a GPU elsewhere."""

import functools
from dataclasses import replace
from pathlib import Path

from trtstack.checks import Check
from trtstack.files import write_file
from trtstack.jobs import versions
from trtstack.jobs.built_stack import BuiltStack
from trtstack.jobs.execution import run_job
from trtstack.jobs.job import Job
from trtstack.jobs.results import Results, StepResult, Verdict
from trtstack.manifest.model import Command
from trtstack.validate import build_checks
from trtstack.validate.elsewhere import read_from_elsewhere
from trtstack.validate.imports import check as imports
from trtstack.validate.verdicts import PlannedCheck, combine, plan_on_step

LOG_FILE = "validation.log"
_STEP_TIMEOUT = 3600


class Suite:
    def __init__(self, built: BuiltStack) -> None:
        self.job = Job(built, _STEP_TIMEOUT)
        self.had_gpu = False
        """Whether the last run found a GPU here. The machine's may have been refused."""
        built_in = [check for plan in _PLANS for check in plan(self.job)]
        own = _plan_commands(self.job)
        taken = {check.name for check in own}
        self._planned = [*(_yield_name(check, taken) for check in built_in), *own]

    def run(
        self, folder: Path, require_gpu: bool = False, elsewhere: Path | None = None
    ) -> list[Check]:
        """Run the checks here. `elsewhere` holds another machine's results, which complete ours."""
        theirs = read_from_elsewhere(elsewhere, self.job) if elsewhere else None
        with run_job(self.job, "validation") as ours:
            self.had_gpu = ours.gpu is not None
            _keep_logs(self.job, ours, folder / LOG_FILE)
            return [planned.check(ours, theirs, require_gpu) for planned in self._planned]


def _yield_name(check: PlannedCheck, taken: set[str]) -> PlannedCheck:
    """Rename a built-in check whose name one of the user's commands has."""
    while check.name in taken:
        check = replace(check, name=f"{check.name} (built-in)")
    return check


def plan_versions(job: Job) -> list[PlannedCheck]:
    lock = job.built.lock
    if not (locked := [component for component in versions.TITLES if component in lock.versions]):
        return []
    job.add_step("versions", "versions")

    def judge_all(step: StepResult) -> Verdict:
        return combine((versions.compare(step, lock, component) for component in locked), ", ")

    def judge(results: Results) -> Verdict:
        if results.inside:
            return results.steps["versions"].judge(judge_all)
        problem = versions.tensorrt_mismatch(results, lock)
        return ("failed", problem) if problem else ("not_run", "the job ran outside the stack")

    return [PlannedCheck("versions", judge)]


def _plan_models(job: Job) -> list[PlannedCheck]:
    if not job.built.target.tensorrt:
        return []
    from trtstack.validate import model_checks  # noqa: PLC0415 (onnx)

    return model_checks.plan(job)


def _plan_engines(job: Job) -> list[PlannedCheck]:
    if not job.built.target.engines:
        return []
    from trtstack.validate import engine_checks  # noqa: PLC0415 (onnx)

    return engine_checks.plan(job)


def _plan_libraries(job: Job) -> list[PlannedCheck]:
    check = functools.cache(job.built.libraries_check)  # It reads files, and needs no results.
    return [PlannedCheck("libraries", lambda _: (check().status, check().detail))]


def _plan_commands(job: Job) -> list[PlannedCheck]:
    commands = enumerate(job.built.target.validation.commands, 1)
    return [_plan_command(job, f"command-{number}", command) for number, command in commands]


def _plan_command(job: Job, step: str, command: Command) -> PlannedCheck:
    if not isinstance(command.run, str):
        job.add_step(step, "command", argv=list(command.run))
    else:
        name, text = f"{step}.sh", f"{command.run}\n"
        if job.built.target.system.shell == "cmd":
            lines = ["@echo off", "chcp 65001 >nul", *command.run.splitlines(), ""]
            name, text = f"{step}.cmd", "\r\n".join(lines)
        job.add_step(step, "command", script=job.add_file(name, text.encode()))
    return plan_on_step(command.name, step, lambda done: ("passed", done.detail))


_PLANS = (
    plan_versions,
    _plan_models,
    _plan_engines,
    _plan_libraries,
    imports.plan,
    build_checks.plan_gpu_archs,
    build_checks.plan_plugins,
    build_checks.plan_sample,
)
"""In the report's order, ahead of the user's commands.

Each adds its steps to the job, and returns the checks that apply.
"""


def _keep_logs(job: Job, results: Results, path: Path) -> None:
    logs = [results.folder / f"{step['name']}.log" for step in job.steps]
    parts = [f"== {log.stem}\n".encode() + log.read_bytes() for log in logs if log.exists()]
    write_file(path, b"\n".join(parts))
