"""Recipes -> layers: each is found in the store by its key, or made and kept there."""

import logging
import os
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from trtstack import progress
from trtstack.files import remove_tree
from trtstack.layers import listing
from trtstack.layers.entries import BrokenPromise, Entry
from trtstack.layers.recipe import Recipe
from trtstack.layers.tar import write_tar
from trtstack.layers.workbench import Workbench
from trtstack.oci.image import Layer
from trtstack.store.model import Download
from trtstack.store.store import Store

log = logging.getLogger(__name__)

_MOST_AT_ONCE = 8


def missing_downloads(recipes: Sequence[Recipe], store: Store) -> list[Download]:
    """What the layers that neither the store nor the shared cache has are made from."""
    missing = (recipe for recipe in recipes if not store.recall(recipe.key, shared=True))
    return list(dict.fromkeys(download for recipe in missing for download in recipe.downloads))


def pack(recipes: Sequence[Recipe], workbench: Workbench) -> Iterator[Layer]:
    """Yields the layers in order, each as soon as it is there."""
    workbench.store.start(missing_downloads(recipes, workbench.store))
    # More layers than cores would only delay the lowest, which Docker needs first.
    pool = ThreadPoolExecutor(min(max(os.cpu_count() or 1, 2), _MOST_AT_ONCE))
    try:
        yield from pool.map(lambda recipe: pack_one(recipe, workbench), recipes)
    finally:
        pool.shutdown(cancel_futures=True)


def pack_one(recipe: Recipe, workbench: Workbench) -> Layer:
    def make(out: BinaryIO) -> None:
        with progress.track(f"layer {recipe.name}") as update:
            try:
                with staged(recipe, replace(workbench, promises=True)) as entries:
                    write_tar(entries, out, update)
            except BrokenPromise as reason:
                log.debug("layer %s is staged whole: %s", recipe.name, reason)
                out.seek(0)
                out.truncate()
                with staged(recipe, workbench) as entries:
                    write_tar(entries, out, update)

    layer = workbench.store.remember(recipe.key, make, shared=True).as_layer(recipe.name)
    if not layer.cached:
        listing.paths(layer, workbench.store)  # Now, while the system still has the file in memory.
    return layer


@contextmanager
def staged(recipe: Recipe, workbench: Workbench) -> Iterator[list[Entry]]:
    """The recipe's entries, whose files last until the block ends."""
    stage = Path(tempfile.mkdtemp(dir=workbench.folder))
    try:
        entries: list[Entry] = []
        for number, part in enumerate(recipe.parts):
            (folder := stage / str(number)).mkdir()
            entries += part.make(workbench, folder)
        yield entries
    finally:
        remove_tree(stage)
