"""manifest -> check -> lock -> fetch -> layers -> source builds -> image -> validate."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from trtstack.checks import Check
from trtstack.compat.check import require
from trtstack.errors import Failed
from trtstack.files import write_file
from trtstack.image import attestations, direct, dockerfile, fetching
from trtstack.image.plan import ImagePlan
from trtstack.lock import locking
from trtstack.manifest.model import Stack, Target
from trtstack.oci import layout
from trtstack.oci.image import Image
from trtstack.sandbox import daemon
from trtstack.store.store import Store

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    locked: bool = False
    by_dockerfile: bool = False
    oci: Path | None = None
    expect: str | None = None
    validate: bool = True
    require_gpu: bool = False


@dataclass(frozen=True)
class Built:
    plan: ImagePlan
    image: Image


def build(
    stack: Stack, target: Target, store: Store, options: Options
) -> tuple[Built, list[Check]]:
    with daemon.ignore() if options.oci else nullcontext():
        if options.oci:
            layout.require_usable(options.oci)
        built = _make(stack, target, store, options, into_docker=True)
        plan = built.plan
        if options.expect not in (None, built.image.digest):
            raise Failed(
                f"the image's digest is {built.image.digest}, and not {options.expect}",
                "Compare the layers in `build --json` of both builds: the first that differs "
                "names the input that changed.",
            )
        attestations.write(plan, built.image)
        if not options.validate:
            publish(built, store, options.oci)
            return built, []
        from trtstack.validate.suite import validate_image

        checks = validate_image(
            target, plan.lock, built.image, store, plan.folder, options.require_gpu
        )
        judge(built, checks, store, options.oci)
        return built, checks


def prepare(
    stack: Stack, target: Target, store: Store, locked: bool = False, needs_base: bool = True
) -> ImagePlan:
    """Check, lock and render. `target` may differ from the manifest's in GPUs and base."""
    require(target)
    plan = ImagePlan(stack, target, locking.ensure(stack, target, store, locked, needs_base))
    if not plan.variant:
        render(plan)
    return plan


def render(plan: ImagePlan, check: bool = False) -> bool:
    """Bring the committed Dockerfile up to date, unless `check`. Returns whether it was stale."""
    text, path = dockerfile.render(plan), plan.dockerfile
    stale = not path.exists() or path.read_text("utf-8-sig", errors="replace") != text
    if stale and not check:
        write_file(path, text)
    return stale


def current(stack: Stack, target: Target, store: Store) -> Built:
    """The image that the manifest describes now, built if need be, and not validated."""
    return _make(stack, target, store, Options(), into_docker=False)


def existing(stack: Stack, target: Target, store: Store) -> Built | None:
    """`current`, if that takes no locking, download or compiling."""
    if target.system.os == "windows" or locking.state(stack, target).reasons:
        return None
    plan = ImagePlan(stack, target, locking.current(stack, target))
    return Built(plan, direct.build(plan, store)) if fetching.is_built(plan, store) else None


def _daemon_for(plan: ImagePlan) -> daemon.Daemon | None:
    docker = daemon.find()
    return docker if docker and docker.os == plan.target.system.os else None


def _make(stack: Stack, target: Target, store: Store, options: Options, into_docker: bool) -> Built:
    if options.by_dockerfile or target.system.os == "windows":
        from trtstack.image import via_dockerfile

        via_dockerfile.require_daemon(target.system)
        plan = prepare(stack, target, store, options.locked)
        return Built(plan, via_dockerfile.build(plan, store))
    plan = prepare(stack, target, store, options.locked)
    fetching.require_for_image(plan, store)
    return Built(plan, direct.build(plan, store, _daemon_for(plan) if into_docker else None))


def judge(built: Built, checks: Sequence[Check], store: Store, oci: Path | None = None) -> None:
    """Write the report, and give the image its tag unless a check failed."""
    from trtstack.validate import report

    plan = built.plan
    report.write(
        plan.folder, plan.stack.name, plan.target.name, plan.tag, built.image.digest, checks
    )
    if all(check.status != "failed" for check in checks):
        publish(built, store, oci)


def publish(built: Built, store: Store, oci: Path | None = None) -> None:
    plan, image = built.plan, built.image
    if docker := _daemon_for(plan):
        docker.tag(docker.load(image, store), plan.tag)
    else:
        folder = oci or plan.folder / "oci"
        layout.write(image, plan.tag, folder, store.link)
        log.info("wrote the OCI layout %s", folder)
