"""`diff`."""

import re
from dataclasses import asdict
from typing import TYPE_CHECKING

from invoke.context import Context

from trtstack.cli import output, selection
from trtstack.cli.command import command
from trtstack.errors import BadInput

if TYPE_CHECKING:
    from trtstack.lock.diff.comparison import Comparison

_COLUMNS = ("kind", "name", "old", "new")


@command(
    {
        "against": "The old side: a stack's name or path, or else a git revision. Default: HEAD.",
        "markdown": "Print Markdown, for a pull request.",
    }
)
def diff(
    _context: Context,
    stack: str | None = None,
    target: str | None = None,
    against: str = "HEAD",
    markdown: bool = False,
    json: bool = False,
) -> None:
    """Show how a stack's lock differs from another stack's, or from itself at a git revision."""
    from trtstack.lock.diff.comparison import compare

    if markdown and json:
        raise BadInput("--markdown and --json both print the result", "Pass one.")
    found = compare(selection.all_targets(stack, target), against, not stack, not target)
    if json:
        output.print_json({"diffs": [asdict(each) for each in found]})
        return
    changed = [each for each in found if each.changes]
    for number, each in enumerate(changed):
        print("\n" if number else "", end="")
        (_print_markdown if markdown else _print_text)(each)
    if not changed:
        print("No differences.")


def _title(each: "Comparison") -> str:
    added = sum(change.old is None for change in each.changes)
    removed = sum(change.new is None for change in each.changes)
    counts = f"{len(each.changes) - added - removed} changed, {added} added, {removed} removed"
    return f"{each.stack} ({each.target}) against {each.against}: {counts}"


def _rows(each: "Comparison") -> list[tuple[str, ...]]:
    return [(c.kind, c.name, c.old or "-", c.new or "-") for c in each.changes]


def _print_text(each: "Comparison") -> None:
    print(_title(each))
    output.print_table(_rows(each), _COLUMNS)


def _print_markdown(each: "Comparison") -> None:
    print(f"### {_escaped(_title(each))}\n")
    for row in (_COLUMNS, ["---"] * len(_COLUMNS), *_rows(each)):
        print(f"| {' | '.join(map(_escaped, row))} |")


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$#@]", r"\\\g<0>", " ".join(text.splitlines()))
