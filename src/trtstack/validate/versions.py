"""The `versions` check: what really loads is what was locked."""

from trtstack.jobs.job import Job
from trtstack.jobs.results import Results, Step
from trtstack.lock.model import Lock
from trtstack.validate.verdicts import Planned, Verdict, combined, verdict_of

STEP = "versions"
_TITLES = {"python": "Python", "cudart": "CUDA", "cudnn": "cuDNN", "tensorrt": "TensorRT"}


def plan(job: Job) -> list[Planned]:
    lock = job.subject.lock
    if not (locked := [component for component in _TITLES if component in lock.versions]):
        return []
    job.add_step(STEP, "versions")

    def each(step: Step) -> Verdict:
        return combined((_judge(step, lock, component) for component in locked), ", ")

    def judge(results: Results) -> Verdict:
        if results.inside:
            return verdict_of(results.steps[STEP], each)
        problem = other_tensorrt(results, lock)
        return ("failed", problem) if problem else ("not_run", "the job ran outside the stack")

    return [Planned(STEP, judge)]


def _agree(found: str, locked: str) -> bool:
    """Libraries report fewer parts than their packages have, or more."""
    return all(a == b for a, b in zip(found.split("."), locked.split("."), strict=False))


def _judge(step: Step, lock: Lock, component: str) -> Verdict:
    title, locked = _TITLES[component], lock.versions[component]
    found = step.components.get(component, Step(status="failed", detail="it was not asked"))
    if found.status != "done":
        return found.status, f"{title} {locked}: {found.detail}"
    if not _agree(found.version, locked):
        return "failed", f"{title} {found.version} loads, but the lock has {locked}"
    if found.bindings and not _agree(found.bindings.partition(".post")[0], locked):
        return (
            "failed",
            f"{title}'s Python bindings are {found.bindings}, but the lock has {locked}",
        )
    return "passed", f"{title} {found.version}"


def other_tensorrt(results: Results, lock: Lock) -> str | None:
    """Results say something about a stack only if they come from the TensorRT that it locks."""
    if "tensorrt" not in lock.versions:
        return None
    status, detail = verdict_of(results.steps[STEP], lambda step: _judge(step, lock, "tensorrt"))
    return f"where the job ran, {detail}" if status == "failed" else None
