"""`push`."""

from invoke.context import Context

from trtstack.cli import output
from trtstack.cli.command import command
from trtstack.errors import BadInput, Failed


@command(
    {
        "tag": "Where the image goes, as HOST/NAME:TAG.",
        "allow_unvalidated": "Push even though checks did not run. One that failed still refuses.",
    }
)
def push(
    _: Context,
    stack: str | None = None,
    target: str | None = None,
    tag: str | None = None,
    allow_unvalidated: bool = False,
    gpu_archs: str | None = None,
    base: str | None = None,
    json: bool = False,
) -> None:
    """Push a stack's validated image to a registry."""
    from trtstack import pipeline
    from trtstack.cli.selection import one_target
    from trtstack.cli.site import open_store
    from trtstack.image import release
    from trtstack.image.plan import ImagePlan
    from trtstack.lock.model import Lock
    from trtstack.registry import references
    from trtstack.validate.report import JSON_FILE

    if not (tag := (tag or "").strip()):
        raise BadInput("no place to push to was named", "Add --tag HOST/NAME:TAG.")
    if references.parse(tag).digest:
        raise BadInput(f"--tag {tag} has a digest, which cannot be pushed to", "Give only a tag.")
    chosen, one = one_target(stack, target, gpu_archs, base)
    unlocked = ImagePlan(chosen, one, Lock(one.platform))
    if not allow_unvalidated and not (unlocked.folder / JSON_FILE).exists():
        raise Failed(
            f"{unlocked.tag} has no validation report in {unlocked.folder}",
            "Run `trtstack build` first. To build and push it unchecked, pass --allow-unvalidated.",
        )
    with open_store(chosen) as store:
        built = pipeline.current(chosen, one, store)
        manifest_digest = release.push(built.plan, built.image, tag, store, allow_unvalidated)
    result = {"image": tag, "digest": built.image.digest, "manifest_digest": manifest_digest}
    if json:
        output.print_json(result)
    else:
        output.print_table(result.items())
