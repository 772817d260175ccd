"""A check as planned: its steps are in a job, and its verdict comes from their results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from trtstack.checks import Check, Status
from trtstack.jobs.results import Results, StepResult

Verdict = tuple[Status, str]


@dataclass(frozen=True)
class PlannedCheck:
    name: str
    judge: Callable[[Results], Verdict]

    def check(self, results: Results) -> Check:
        return Check(self.name, *self.judge(results))


def judge_step(step: StepResult, if_done: Callable[[StepResult], Verdict]) -> Verdict:
    """Judge a step with `if_done`. One that failed or did not run speaks for itself."""
    return if_done(step) if step.status == "done" else (step.status, step.detail)


def combine(parts: Iterable[Verdict], separator: str = "\n") -> Verdict:
    """Give the worst status. A failure is told alone; otherwise every part has its say."""
    parts = list(parts)
    if failures := [detail for status, detail in parts if status == "failed"]:
        return "failed", "\n".join(failures)
    complete = all(status == "passed" for status, _ in parts)
    return "passed" if complete else "not_run", separator.join(detail for _, detail in parts)
