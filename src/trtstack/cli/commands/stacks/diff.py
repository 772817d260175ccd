"""`diff`."""

from dataclasses import asdict

from trtstack.cli import output, tasks
from trtstack.cli.selection import all_targets
from trtstack.errors import BadInput
from trtstack.lock.diff.comparison import Comparison, compare

_COLUMNS = ("kind", "name", "old", "new")


def run(flags: tasks.Diff) -> None:
    if flags.markdown and flags.json:
        raise BadInput("--markdown and --json both print the result", "Pass one.")
    found = compare(all_targets(flags), flags.against, not flags.stack, not flags.target)
    if flags.json:
        output.print_json({"diffs": [asdict(each) for each in found]})
        return
    changed = [each for each in found if each.changes]
    for number, each in enumerate(changed):
        print("\n" if number else "", end="")
        (_print_markdown if flags.markdown else _print_text)(each)
    if not changed:
        print("No differences.")


def _title(each: Comparison) -> str:
    added = sum(change.old is None for change in each.changes)
    removed = sum(change.new is None for change in each.changes)
    counts = f"{len(each.changes) - added - removed} changed, {added} added, {removed} removed"
    return f"{each.stack} ({each.target}) against {each.against}: {counts}"


def _rows(each: Comparison) -> list[tuple[str, ...]]:
    return [(c.kind, c.name, c.old or "-", c.new or "-") for c in each.changes]


def _print_text(each: Comparison) -> None:
    print(_title(each))
    output.print_table(_rows(each), _COLUMNS)


def _print_markdown(each: Comparison) -> None:
    print(f"### {output.escape_markdown(_title(each))}\n")
    output.print_markdown_table(_rows(each), _COLUMNS)
