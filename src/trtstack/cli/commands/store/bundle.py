"""`bundle`."""

from pathlib import Path

from trtstack import pipeline
from trtstack.cli import output, tasks
from trtstack.cli.selection import one_target, open_store
from trtstack.errors import BadInput
from trtstack.image import bundling
from trtstack.store.bundle import require_replaceable


def run(flags: tasks.Bundle) -> None:
    if bool(flags.out) == bool(flags.load):
        raise BadInput("`bundle` either writes or loads", "Pass one of --out FILE and --load FILE.")
    file = Path(flags.out or flags.load or "").expanduser().resolve()
    if flags.load:
        with open_store(None, offline=True) as store:
            contents = bundling.load(file, store)
        if (flags.stack and contents.stack not in (flags.stack, Path(flags.stack).stem)) or (
            flags.target and flags.target != contents.target
        ):
            output.note(f"warning: this bundle was made for {contents.stack} ({contents.target})")
    else:
        require_replaceable(file)
        stack, target = one_target(flags)
        with open_store(stack) as store:
            plan = pipeline.prepare(
                stack, target, store, needs_base=not target.system.built_by_docker
            )
            contents = bundling.write(plan, store, file)
    if flags.json:
        output.print_json({"stack": contents.stack, "target": contents.target, "file": str(file)})
    else:
        print(
            f"{'loaded' if flags.load else 'wrote'} {file}: {len(contents.files)} files "
            f"({output.human_size(contents.size)}) for {contents.stack} ({contents.target})"
        )
