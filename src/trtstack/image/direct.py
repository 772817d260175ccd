"""The default builder: writes the image itself, and needs no daemon."""

from contextlib import ExitStack

from trtstack.image.plan import ImagePlan
from trtstack.layers import listing, packing
from trtstack.layers.image_config import ImageSettings, assemble
from trtstack.oci.image import Image, Layer
from trtstack.sandbox.daemon import Daemon
from trtstack.source.compile import compile_all
from trtstack.store.store import Store

_WORTH_LOADING_AHEAD = 50_000_000


def build(plan: ImagePlan, store: Store, docker: Daemon | None = None) -> Image:
    """With `docker`, the lower layers are loaded there while the upper ones are being made."""
    system, shipped = plan.target.system, plan.layers.shipped
    base = plan.layers.base(store)
    packed: list[Layer] = []
    with ExitStack() as partial_images:
        with plan.layers.bench(store, base) as bench:
            for layer in packing.pack([*shipped, *plan.last], bench):
                packed.append(layer)
                new = not layer.cached and layer.size > _WORTH_LOADING_AHEAD
                if docker and docker.classic_store and new and len(packed) <= len(shipped):
                    lower = assemble(system, base, packed, ImageSettings((), plan.labels))
                    partial_images.callback(docker.remove, docker.load(lower, store))
        packages, last = packed[: len(shipped)], packed[len(shipped) :]
        layers = [*packages, *compiled(plan, store), *last]
        if not all(layer.cached for layer in layers):
            listing.warn_of_overlaps(layers, store)
        image = assemble(
            system, base, layers, plan.settings(plan.layers.search_in(packages, store))
        )
        if docker:
            docker.load(image, store)
    return image


def compiled(plan: ImagePlan, store: Store) -> list[Layer]:
    return compile_all(plan.builds, plan.layers, store, plan.folder)
