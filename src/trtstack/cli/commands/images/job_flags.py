"""From --prefix, --job-out and --results to what `validate` and `engines` work on."""

from dataclasses import replace
from pathlib import Path

from trtstack import pipeline
from trtstack.errors import BadInput
from trtstack.files.folders import require_usable
from trtstack.image import export_inputs
from trtstack.image.plan import ImagePlan
from trtstack.jobs.built_stack import BuiltStack, ExportedStack, ImageStack
from trtstack.jobs.job import JOB, START_FILE
from trtstack.lock import locking
from trtstack.manifest.model import Stack, Target
from trtstack.store.store import Store


def choose_built(
    stack: Stack, target: Target, store: Store, prefix: str | None
) -> tuple[BuiltStack, ImagePlan]:
    """The export in `prefix`, or else the image that the manifest describes, built if need be."""
    if prefix:
        plan = ImagePlan(stack, target, locking.current(stack, target))
        return _open_export(plan, store, prefix), plan
    plan, image = pipeline.current_image(stack, target, store)
    return ImageStack(target, plan.lock, store, image), plan


def choose_builder(
    stack: Stack, target: Target, store: Store, prefix: str | None
) -> tuple[BuiltStack, ImagePlan]:
    """Like `choose_built`, but whatever engines it has or lacks."""
    if prefix:
        plan = ImagePlan(stack, target, locking.current(stack, target))
        return _open_export(plan.without_engines(), store, prefix, but_engines=True), plan
    plan = pipeline.prepare_image(stack, target, store)
    bare = replace(plan, target=_without_absent_files(target)).without_engines()
    return ImageStack(bare.target, bare.lock, store, pipeline.make_image(bare, store)), plan


def _open_export(
    plan: ImagePlan, store: Store, prefix: str, but_engines: bool = False
) -> ExportedStack:
    export = ExportedStack(plan.target, plan.lock, store, Path(prefix).expanduser())
    export_inputs.require_fresh(plan, export.prefix, but_engines)
    return export


def _without_absent_files(target: Target) -> Target:
    """Leave out of `files` what does not exist: it may be the engines that are to be built."""
    files = {path: place for path, place in target.files.items() if path.exists()}
    return target if files == target.files else target.model_copy(update={"files": files})


def job_folders(job_out: str | None, results: str | None) -> tuple[Path | None, Path | None]:
    if job_out and results:
        raise BadInput(
            "--job-out and --results are two separate steps",
            "Write the job, run it on the GPU machine, then pass --results alone.",
        )
    job, brought = (
        Path(text).expanduser().resolve() if text else None for text in (job_out, results)
    )
    if brought and not brought.is_dir():
        raise BadInput(f"--results {brought} is not a folder", "Name the one that the job wrote.")
    if job:
        require_usable(job, JOB)
    return job, brought


def show_job(target: Target, folder: Path, as_json: bool) -> dict[str, object]:
    """Say what to do with the job, unless JSON is wanted, which is returned."""
    if not as_json:
        print(
            f"wrote {folder}\nOn the GPU machine, run `python {START_FILE}` in it. Then bring "
            "back its results/ folder, and pass that to --results in place of --job-out."
        )
    return {"stack": target.stack, "target": target.name, "job": str(folder)}
