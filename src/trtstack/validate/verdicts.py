"""A check as planned: its steps are in a job, and its verdict comes from their results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from trtstack.checks import Check, Status
from trtstack.jobs.results import Results, Step

Verdict = tuple[Status, str]


@dataclass(frozen=True)
class Planned:
    name: str
    judge: Callable[[Results], Verdict]

    def check(self, results: Results) -> Check:
        return Check(self.name, *self.judge(results))


def verdict_of(step: Step, if_done: Callable[[Step], Verdict]) -> Verdict:
    """A step that failed or did not run speaks for itself."""
    return if_done(step) if step.status == "done" else (step.status, step.detail)


def combined(parts: Iterable[Verdict], separator: str = "\n") -> Verdict:
    """The worst status. A failure is told alone; otherwise every part has its say."""
    parts = list(parts)
    if failures := [detail for status, detail in parts if status == "failed"]:
        return "failed", "\n".join(failures)
    complete = all(status == "passed" for status, _ in parts)
    return "passed" if complete else "not_run", separator.join(detail for _, detail in parts)
