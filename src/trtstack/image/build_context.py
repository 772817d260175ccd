"""A folder that any Dockerfile builder can build, with no trtstack."""

from pathlib import Path

from trtstack.files import write_file
from trtstack.image import dockerfile
from trtstack.image.plan import ImagePlan
from trtstack.layers import packing
from trtstack.layers.files import own_files
from trtstack.source.inputs import write_inputs
from trtstack.store.store import Store

MARKER = ".trtstack-context"


def write(plan: ImagePlan, store: Store, folder: Path, base: str | None = None) -> None:
    """Fill the empty `folder`. `base` names a local copy of the base."""
    write_file(folder / MARKER, "`trtstack context` replaces this folder whole.\n")
    windows, layers = plan.target.system.os == "windows", plan.layers
    compilers = (layers.build_only if windows else layers.builder) if plan.builds else ()
    recipes = {recipe.name: recipe for recipe in (*layers.shipped, *compilers, *plan.last)}
    # Only the user's own files have to fit in with what a Linux base holds.
    below = layers.base(store) if own_files.holds(plan.target) and not windows else None
    with layers.bench(store, below) as bench:
        packed = list(packing.pack(list(recipes.values()), bench))
    for layer in packed:
        store.link(layer.path, folder / "layers" / f"{layer.name}.tar")
    if windows:
        from trtstack.image.windows.context import finish_context

        finish_context(plan, packed, store, folder)
        return
    for build in plan.builds:
        (folder / "sources").mkdir(exist_ok=True)
        with (folder / "sources" / f"{build.name}.tar").open("wb") as out:
            write_inputs(build, store, out)
    search = layers.search_in(packed[: len(layers.shipped)], store)
    write_file(folder / "Dockerfile", dockerfile.render(plan, search, base))
