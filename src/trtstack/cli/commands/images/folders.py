"""`context` and `export`: a stack as a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trtstack import pipeline
from trtstack.cli import output, tasks
from trtstack.cli.selection import one_target, open_store
from trtstack.errors import BadInput
from trtstack.files.folders import output_folder, require_usable
from trtstack.image import fetching, outputs
from trtstack.image.folder_kinds import CONTEXT, EXPORT
from trtstack.image.plan import ImagePlan
from trtstack.store.store import Store


@contextmanager
def _prepare(flags: tasks.Context | tasks.Export) -> Iterator[tuple[ImagePlan, Store, Path]]:
    """Lock the target, and check that its sources can be had. Neither folder holds the base."""
    if not flags.out:
        raise BadInput("no folder was named", "Add --out DIR.")
    stack, target = one_target(flags)
    if isinstance(flags, tasks.Export) and target.from_base:
        message = f"an export has no base image, and this stack takes {target.from_base[0]} from it"
        raise BadInput(message, "Export a stack that has no `from: base`.")
    folder = Path(flags.out).expanduser()
    require_usable(folder, EXPORT if isinstance(flags, tasks.Export) else CONTEXT)
    with open_store(stack) as store:
        plan = pipeline.prepare(stack, target, store, needs_base=False)
        pending = [pin.name for pin in plan.lock.engines if pin.is_pending]
        if pending and isinstance(flags, tasks.Export):  # It may be where they are to be built.
            fix = f"`trtstack engines --prefix {folder}` builds and pins them; then export again."
            output.note(
                f"warning: the export lacks the pending engines {', '.join(pending)}. {fix}"
            )
            plan = plan.without_engines(pending)
        pipeline.require_fitting_engines(plan)
        fetching.require_all(plan, store, with_base=False)
        yield plan, store, folder.resolve()


def _report(plan: ImagePlan, folder: Path, then: str, as_json: bool) -> None:
    if as_json:
        output.print_json(
            {"stack": plan.stack.name, "target": plan.target.name, "out": str(folder)}
        )
    else:
        print(f"wrote {folder}; {then}")


def context(flags: tasks.Context) -> None:
    with (
        _prepare(flags) as (plan, store, folder),
        output_folder(folder, CONTEXT) as draft,
    ):
        outputs.write_context(plan, store, draft)
    _report(plan, folder, "`docker build` builds it", flags.json)


def export(flags: tasks.Export) -> None:
    with _prepare(flags) as (plan, store, folder):
        outputs.write_export(plan, store, folder)
    scripts = " or ".join(sorted(script.name for script in folder.glob("activate.*")))
    _report(plan, folder, f"start with its {scripts}", flags.json)
