"""`--target all`: runs a task on each target that this machine can build, and joins the results."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

from trtstack.cli import failures, output
from trtstack.cli.selection import EVERY_TARGET, one_stack
from trtstack.cli.tasks import StackFlags
from trtstack.errors import BadInput, Failed, TrtstackError
from trtstack.image.via_dockerfile import daemon_for

Flags = TypeVar("Flags", bound=StackFlags)
Document = dict[str, Any]
Task = Callable[[Flags], tuple[int, Document]]
"""Works on one target, and prints its text unless JSON is wanted. Gives a status and the JSON."""

_FOR_ONE_TARGET = {
    "expect": "Each target has a digest of its own.",
    "prefix": "An export is of one target.",
    "junit": "Each target's report.xml is in build/STACK/TARGET.",
}


def is_asked(flags: StackFlags) -> bool:
    if flags.target != EVERY_TARGET:
        return False
    return all(target.name != EVERY_TARGET for target in one_stack(flags).targets)


def run(flags: Flags, task: Task[Flags]) -> int:
    """Run the task on the chosen target, or on all."""
    if is_asked(flags):
        status, results = run_on_each(flags, task)
        document: Document = {"results": results}
    else:
        status, document = task(flags)
    if getattr(flags, "json", False):
        output.print_json(document)
    return status


def run_on_each(flags: Flags, task: Task[Flags], titled: bool = True) -> tuple[int, list[Document]]:
    """One target's failure stops no other. The status is the highest of theirs."""
    for name, reason in _FOR_ONE_TARGET.items():
        if getattr(flags, name, None):
            raise BadInput(f"--{name} cannot go with --target all", f"{reason} Name one target.")
    stack, status, results = one_stack(flags), 0, []
    for target in stack.targets:
        if target.system.built_by_docker and not daemon_for(target.system):
            output.note(
                f"{target.name} is left out: no engine here builds {target.platform} images"
            )
            continue
        shown = titled and not getattr(flags, "json", False)
        (print if shown else output.note)(f"== {stack.name} ({target.name})")
        folders = {
            name: f"{folder}/{target.name}"
            for name in ("out", "job_out", "results")
            if (folder := getattr(flags, name, None))
        }
        try:
            own, document = task(dataclasses.replace(flags, target=target.name, **folders))
        except TrtstackError as error:
            own, document = error.exit_status, failures.report(error, as_json=False)
        status = max(status, own)
        results.append({"stack": stack.name, "target": target.name} | document)
    if not results:
        fix = "`context` and `export` work for any target."
        raise Failed(f"this machine can build no target of {stack.name}", fix)
    return status, results
