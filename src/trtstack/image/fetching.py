"""What an image is made from, and whether it can be had before anything large is fetched."""

import sys
from collections.abc import Sequence
from pathlib import Path

from trtstack.fetch.preflight import require_reachable
from trtstack.image.plan import ImagePlan
from trtstack.layers import packing
from trtstack.source.compile import uncompiled
from trtstack.source.inputs import needed_downloads
from trtstack.source.plan import SourceBuild
from trtstack.store.model import Download
from trtstack.store.store import Store


def require_for_image(plan: ImagePlan, store: Store) -> None:
    """Only what the layers that do not exist yet are made from."""
    builds = uncompiled(plan.builds, plan.layers, store)
    recipes = [*plan.layers.shipped, *(plan.layers.builder if builds else ()), *plan.last]
    _require(plan, store, packing.missing_downloads(recipes, store), builds, with_base=True)


def is_built(plan: ImagePlan, store: Store) -> bool:
    """Whether the store has every layer that takes a download or a compiler to make."""
    sdists = (recipe for recipe in plan.last if recipe.name == "sdists")
    packed = all(store.recall(recipe.key) for recipe in (*plan.layers.shipped, *sdists))
    return packed and not uncompiled(plan.builds, plan.layers, store)


def require_all(plan: ImagePlan, store: Store, with_base: bool) -> None:
    _require(plan, store, downloads(plan), plan.builds, with_base)


def downloads(plan: ImagePlan) -> list[Download]:
    """Apart from what source builds unpack, which depends on their sources."""
    lock = plan.lock
    sdists = (wheel for sdist in lock.sdists for wheel in (sdist.source, *sdist.build_requires))
    return [
        *(pin.download for pin in lock.archives if pin.kind != "source"),
        *(package.download for package in lock.conda),
        *(wheel.download for wheel in (*lock.wheels, *sdists)),
    ]


def fetch_all(plan: ImagePlan, store: Store) -> None:
    """All that an offline build and its validation need. Windows bases are Docker's to pull."""
    from trtstack.fetch import git, programs

    with_base = plan.target.system.os == "linux"
    require_all(plan, store, with_base)
    own = plan.target.validation
    # Models that are local files travel with the workspace.
    models = (model for model in (own.mnist, own.yolov5) if model and "://" in model.url)
    store.fetch([*downloads(plan), *(Download(Path(m.url).name, m.sha256, m.url) for m in models)])
    if sys.platform == "linux":
        store.fetch(programs.downloads("bwrap"))
    for build in plan.builds:
        for repo, commit in build.commits:
            git.snapshot(store, repo, commit)
        store.fetch(needed_downloads(build, store))
    if with_base:
        plan.layers.base(store)


def _require(
    plan: ImagePlan,
    store: Store,
    wanted: Sequence[Download],
    builds: Sequence[SourceBuild],
    with_base: bool,
) -> None:
    base = plan.lock.base if with_base else None
    unpacked = (item for build in builds for item in needed_downloads(build, store))
    require_reachable(
        store,
        list(dict.fromkeys([*wanted, *unpacked])),
        commits=[commit for build in builds for commit in build.commits],
        base=(base.reference, base.digest) if base and base.digest else None,
    )
