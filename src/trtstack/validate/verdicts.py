"""A check as planned: its steps are in a job, and its verdict comes from their results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from trtstack.checks import Check
from trtstack.jobs.results import Results, StepResult, Verdict


@dataclass(frozen=True)
class PlannedCheck:
    name: str
    judge: Callable[[Results], Verdict]

    def check(
        self, results: Results, elsewhere: Results | None = None, required: bool = False
    ) -> Check:
        """Judge it. Another machine's results complete ours, and a failure on either stands."""
        status, detail = self.judge(results)
        if elsewhere and (theirs := self.judge(elsewhere))[0] != "not_run" and status != "failed":
            status, detail = theirs
        if required and status == "not_run":
            status, detail = "failed", f"not run, with --require-gpu: {detail}"
        return Check(self.name, status, detail)


def plan_on_step(name: str, step: str, if_done: Callable[[StepResult], Verdict]) -> PlannedCheck:
    return PlannedCheck(name, lambda results: results.steps[step].judge(if_done))


def combine(parts: Iterable[Verdict], separator: str = "\n") -> Verdict:
    """Give the worst status. A failure is told alone; otherwise every part has its say."""
    parts = list(parts)
    if failures := [detail for status, detail in parts if status == "failed"]:
        return "failed", "\n".join(failures)
    complete = all(status == "passed" for status, _ in parts)
    return "passed" if complete else "not_run", separator.join(detail for _, detail in parts)
