"""`context` and `export`: a stack as a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from invoke.context import Context

from trtstack.cli import output
from trtstack.cli.command import command
from trtstack.errors import BadInput

if TYPE_CHECKING:
    from trtstack.image.plan import ImagePlan
    from trtstack.store.store import Store


@contextmanager
def _prepared(
    stack: str | None, target: str | None, out: str | None
) -> "Iterator[tuple[ImagePlan, Store, Path]]":
    """A locked plan whose sources can be had. Neither kind of folder holds the base."""
    from trtstack import pipeline
    from trtstack.cli.selection import one_target
    from trtstack.cli.site import open_store
    from trtstack.image import fetching

    if not out:
        raise BadInput("no folder was named", "Add --out DIR.")
    chosen, one = one_target(stack, target)
    with open_store(chosen) as store:
        plan = pipeline.prepare(chosen, one, store, needs_base=False)
        fetching.require_all(plan, store, with_base=False)
        yield plan, store, Path(out).expanduser().resolve()


def _done(plan: "ImagePlan", folder: Path, then: str, as_json: bool) -> None:
    if as_json:
        output.print_json(
            {"stack": plan.stack.name, "target": plan.target.name, "out": str(folder)}
        )
    else:
        print(f"wrote {folder}; {then}")


@command({"out": "The folder to write: new, empty, or an earlier context."})
def context(
    _: Context,
    stack: str | None = None,
    target: str | None = None,
    out: str | None = None,
    json: bool = False,
) -> None:
    """Write a folder that plain `docker build` or a remote BuildKit builds."""
    from trtstack.files import atomic_folder
    from trtstack.image.build_context import MARKER, write

    with (
        _prepared(stack, target, out) as (plan, store, folder),
        atomic_folder(folder, MARKER) as draft,
    ):
        write(plan, store, draft)
    _done(plan, folder, "`docker build` builds it", json)


@command({"out": "The folder to install into: new, empty, or an earlier export."})
def export(
    _: Context,
    stack: str | None = None,
    target: str | None = None,
    out: str | None = None,
    json: bool = False,
) -> None:
    """Install a stack in a folder, with activation scripts and no container."""
    from trtstack.image.export import write

    with _prepared(stack, target, out) as (plan, store, folder):
        write(plan, store, folder)
    scripts = " or ".join(sorted(script.name for script in folder.glob("activate.*")))
    _done(plan, folder, f"start with its {scripts}", json)
