"""`fetch`."""

from pathlib import Path
from typing import TYPE_CHECKING

from invoke.context import Context

from trtstack.cli import output
from trtstack.cli.command import command
from trtstack.errors import Unreachable

if TYPE_CHECKING:
    from trtstack.store.model import Download


@command({"file": "A download that you already have. May be repeated."}, iterable=["file"])
def fetch(
    _: Context,
    stack: str | None = None,
    target: str | None = None,
    file: list[str] | None = None,
    json: bool = False,
) -> None:
    """Put everything that a stack is locked to into the store."""
    from trtstack import pipeline
    from trtstack.cli.selection import one_target
    from trtstack.cli.site import open_store
    from trtstack.image import fetching

    chosen = one_target(stack, target) if stack or not file else None
    with open_store(chosen[0] if chosen else None) as store:
        paths = [Path(name).expanduser() for name in file or ()]
        files = {path.name: store.add(path, by_hand=True).sha256 for path in paths}
        for name, sha256 in files.items():
            output.note(f"stored {name} (sha256 {sha256})")
        if chosen:
            plan = pipeline.prepare(*chosen, store, needs_base=chosen[1].system.os == "linux")
            wanted = fetching.downloads(plan)
            _match(files, [*wanted, *(pin.download for pin in plan.lock.archives)])
            fetching.fetch_all(plan, store)
            files |= {download.file: download.sha256 or "" for download in wanted}
    if json:
        output.print_json({"files": [{"file": name, "sha256": files[name]} for name in files]})
    else:
        print(f"{len(files)} file(s) are in the store")


def _match(supplied: dict[str, str], wanted: "list[Download]") -> None:
    """A file counts by its hash, whatever a browser has named it."""
    locked = {download.file: download.sha256 for download in wanted}
    for name, sha256 in supplied.items():
        if sha256 in locked.values():
            continue
        if name in locked:
            raise Unreachable(
                f"{name} has sha256 {sha256}, and the lock wants {locked[name]}",
                "The file is cut short, or is another build. Download it again.",
            )
        output.note(f"warning: {name} matches nothing in this target's lock, by name or by hash")
