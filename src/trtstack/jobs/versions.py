"""Compares the versions that load where a job runs with the locked ones."""

from trtstack.jobs.results import Results, StepResult, Verdict
from trtstack.lock.model import Lock

TITLES = {"python": "Python", "cudart": "CUDA", "cudnn": "cuDNN", "tensorrt": "TensorRT"}


def compare(step: StepResult, lock: Lock, component: str) -> Verdict:
    title, locked = TITLES[component], lock.versions[component]
    found = step.components.get(component, StepResult(status="failed", detail="it was not asked"))
    if found.status != "done" and not found.version:
        return found.status, f"{title} {locked}: {found.detail}"
    if not _agree(found.version, locked):
        problem = f"{title} {found.version} loads"
    elif found.status != "done":
        return found.status, f"{title} {found.version} loads, but not its bindings: {found.detail}"
    elif found.bindings and not _agree(found.bindings.partition(".post")[0], locked):
        problem = f"{title}'s Python bindings are {found.bindings}"
    else:
        return "passed", f"{title} {found.version}"
    return "failed", f"{problem}, but the lock has {locked}\n{found.detail}".strip()


def tensorrt_mismatch(results: Results, lock: Lock) -> str | None:
    """Why the results are not from the locked TensorRT, and so say nothing of the stack."""
    if "tensorrt" not in lock.versions:
        return None
    status, detail = results.steps["versions"].judge(lambda step: compare(step, lock, "tensorrt"))
    return f"where the job ran, {detail}" if status == "failed" else None


def _agree(found: str, locked: str) -> bool:
    """Whether the parts that both have are equal. A library may report more of them, or fewer."""
    return all(a == b for a, b in zip(found.split("."), locked.split("."), strict=False))
