"""Pushes an image to a registry, but only as far as its validation report allows."""

import logging

from trtstack.errors import Failed
from trtstack.image import attestations
from trtstack.image.plan import ImagePlan
from trtstack.oci.image import Image
from trtstack.registry.push import push as upload
from trtstack.store.store import Store
from trtstack.validate import report

log = logging.getLogger(__name__)


def push(
    plan: ImagePlan, image: Image, reference: str, store: Store, allow_unvalidated: bool
) -> str:
    """Push the image, if its report allows. Returns the manifest's digest."""
    _admit(plan, image, allow_unvalidated)
    attestations.write(plan, image)
    return upload(store, image, reference)


def _admit(plan: ImagePlan, image: Image, allow_unvalidated: bool) -> None:
    checks = report.read(plan.folder, image.digest) or []
    if failed := [check.name for check in checks if check.status == "failed"]:
        raise Failed(
            f"{plan.tag} failed validation: {', '.join(failed)}",
            f"See {plan.folder / report.JSON_FILE}, correct the cause and build again. "
            "No flag pushes an image that failed.",
        )
    # A command that the manifest gained since then does not change the digest.
    statuses = dict.fromkeys((one.name for one in plan.target.validation.commands), "not_run")
    statuses |= {check.name: check.status for check in checks}
    if not checks:
        lack = f"{plan.tag} has no validation report for its digest, {image.digest}"
        fix = "Run `trtstack build` with the default builder, or `trtstack validate`"
    elif not_run := [name for name, status in statuses.items() if status == "not_run"]:
        lack = f"{plan.tag} is not fully validated; not run: {', '.join(not_run)}"
        fix = "Run `trtstack validate` on a machine with a GPU, or with --job-out and --results"
    else:
        return
    if not allow_unvalidated:
        raise Failed(lack, f"{fix}. To push it as it is, pass --allow-unvalidated.")
    log.warning("%s", lack)
