"""What an image is made from, and whether it can be had before anything large is fetched."""

import sys
from pathlib import Path

from trtstack.engines import declared
from trtstack.fetch import programs
from trtstack.image.engines import pins
from trtstack.image.plan import ImagePlan
from trtstack.lock import sources
from trtstack.lock.pins import Source
from trtstack.source.inputs import needed_downloads
from trtstack.store.model import Download
from trtstack.store.store import Store


def require_missing(plan: ImagePlan, store: Store) -> None:
    """Check the base, and the sources of the layers that no store or shared cache has."""
    _gather_engines(plan, store)
    missing = (step for step in plan.steps if not store.recall(step.key, shared=True))
    wanted = [source for step in missing for source in step.sources(store)]
    sources.require([*filter(None, [plan.lock.base]), *wanted], store)


def require_all(plan: ImagePlan, store: Store, with_base: bool) -> list[Source]:
    """Check every source, and return them. A base that Docker pulls is not among them."""
    with_base = with_base and not plan.target.system.built_by_docker
    wanted = [source for source in plan.lock.sources() if with_base or source != plan.lock.base]
    wanted += [download for build in plan.builds for download in needed_downloads(build, store)]
    wanted += [one for entry in plan.target.engines for one in declared.list_downloads(entry)]
    _gather_engines(plan, store)
    sources.require(wanted, store)
    return wanted


def _gather_engines(plan: ImagePlan, store: Store) -> None:
    for pin in plan.lock.engines:
        pins.gather(pin, store)


def fetch_all(plan: ImagePlan, store: Store) -> None:
    """Put into the store all that an offline build and its validation need."""
    own = plan.target.validation
    # Models that are local files travel with the workspace.
    models = (model for model in (own.mnist, own.yolov5) if model and "://" in model.url)
    wanted = require_all(plan, store, with_base=True)
    wanted += [Download(Path(model.url).name, model.sha256, model.url) for model in models]
    wanted += programs.downloads("bwrap") if sys.platform == "linux" else []
    sources.fetch(wanted, plan.target.system, store)
