"""`list`."""

from pathlib import Path

from trtstack.cli import output, selection, tasks
from trtstack.manifest.load import stack_names
from trtstack.manifest.workspace import manifests_in, shipped_root


def run(flags: tasks.List) -> None:
    names = [flags.stack] if flags.stack else stack_names(Path.cwd())
    rows = [
        {
            "stack": each.name,
            "target": one.name,
            "platform": one.platform,
            "description": one.description,
        }
        for each, one in selection.targets_of(names, flags.target)
    ]
    if flags.json:
        output.print_json({"stacks": rows})
        return
    columns = ("stack", "target", "platform", "description")
    output.print_table([[row[column] for column in columns] for row in rows], columns)
    shipped = [path.stem for path in manifests_in(shipped_root()) if path.stem not in names]
    if shipped and not flags.stack:
        print(f"\nShipped stacks, for --stack and `extends`: {', '.join(shipped)}")
