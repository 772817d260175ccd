"""`lock`."""

from typing import TYPE_CHECKING

from invoke.context import Context

from trtstack.cli import output, selection
from trtstack.cli.command import command
from trtstack.errors import BadInput, Failed

if TYPE_CHECKING:
    from trtstack.manifest.model import Stack, Target

Row = dict[str, str | list[str]]


@command(
    {
        "check": "Change nothing, use no network, and exit 1 if a lock is missing or stale.",
        "update": "Move every pin to the newest that fits the manifest.",
    }
)
def lock(
    _context: Context,
    stack: str | None = None,
    target: str | None = None,
    check: bool = False,
    update: bool = False,
    json: bool = False,
) -> int:
    """Pin every package, archive, commit and base image, keeping each pin that still fits."""
    if check and update:
        raise BadInput("--check changes nothing, so it cannot go with --update", "Pass one.")
    pairs = selection.all_targets(stack, target)
    rows = [_checked(*pair) if check else _locked(*pair, update) for pair in pairs]
    if json:
        output.print_json({"locks": rows})
    else:
        output.print_table(map(_cells, rows), ("stack", "target", "lock"))
    if any(row["status"] in ("missing", "stale") for row in rows):
        output.note(f"fix: Run `trtstack lock{f' --stack {stack}' if stack else ''}`.")
        return Failed.exit_status
    return 0


def _checked(stack: "Stack", target: "Target") -> Row:
    from trtstack.lock import locking, pending

    found = locking.state(stack, target)
    pins = pending.pending_pins(found.record.lock) if found.record else []
    return {
        "stack": stack.name,
        "target": target.name,
        "status": "missing" if not found.record else "stale" if found.reasons else "fresh",
        "reasons": found.reasons,
        "pending": [pending.describe(pin) for pin in pins],
    }


def _locked(stack: "Stack", target: "Target", update: bool) -> Row:
    from trtstack.cli.site import open_store
    from trtstack.lock import lockfiles, locking

    files = lockfiles.paths(stack.workspace, stack.name, target.name)
    before = [path.is_file() and path.read_bytes() for path in files]
    with open_store(stack) as store:
        locking.relock(stack, target, store, update)
    same = before == [path.is_file() and path.read_bytes() for path in files]
    return _checked(stack, target) | {"status": "fresh" if same else "written"}


def _cells(row: Row) -> tuple[object, ...]:
    lines = [str(row["status"]), *row["reasons"], *(f"pending: {pin}" for pin in row["pending"])]
    return row["stack"], row["target"], "\n".join(lines)
