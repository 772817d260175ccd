"""`fetch`."""

from pathlib import Path

from trtstack import pipeline
from trtstack.cli import output, tasks
from trtstack.cli.selection import one_target, open_store
from trtstack.errors import Unreachable
from trtstack.image import fetching
from trtstack.lock import sources
from trtstack.store.model import Download


def run(flags: tasks.Fetch) -> None:
    chosen = one_target(flags) if flags.stack or not flags.file else None
    with open_store(chosen[0] if chosen else None) as store:
        paths = [Path(name).expanduser() for name in flags.file or ()]
        files = {path.name: store.add(path, by_hand=True).sha256 for path in paths}
        for name, sha256 in files.items():
            output.note(f"stored {name} (sha256 {sha256})")
        if chosen:
            plan = pipeline.prepare(*chosen, store, needs_base=not chosen[1].system.built_by_docker)
            wanted = sources.downloads(plan.lock.sources())
            _check_supplied(
                files, sources.downloads(one for pin in plan.lock.pins() for one in pin.sources)
            )
            fetching.fetch_all(plan, store)
            files |= {download.file: download.sha256 or "" for download in wanted}
    if flags.json:
        output.print_json({"files": [{"file": name, "sha256": files[name]} for name in files]})
    else:
        print(f"{len(files)} file(s) are in the store")


def _check_supplied(supplied: dict[str, str], wanted: list[Download]) -> None:
    """Compare supplied files with the lock by hash, whatever a browser has named them."""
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
