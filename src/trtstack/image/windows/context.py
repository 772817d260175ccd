"""What a Windows context has beyond its layers."""

from collections.abc import Sequence
from pathlib import Path

from trtstack.files import write_file
from trtstack.image.plan import ImagePlan
from trtstack.image.windows import activation, compiling, dockerfile
from trtstack.image.windows.environment import environment, search
from trtstack.layers import listing
from trtstack.oci.image import Layer
from trtstack.store.store import Store


def finish_context(plan: ImagePlan, packed: Sequence[Layer], store: Store, folder: Path) -> None:
    write_file(folder / "Dockerfile", dockerfile.render(plan))
    paths = _paths(packed, f"{plan.target.system.top}/", store)

    def write_activation(name: str, with_compilers: bool) -> None:
        folders = (path[:-1] for path in paths if path.endswith("/"))
        found = search(plan, with_compilers).expanded(folders)
        activation.write(plan, environment(plan, found, with_compilers), paths, folder / name)

    write_activation("activation", plan.target.role == "devel")
    if plan.builds:
        write_activation("build-activation", True)
        compiling.write(plan, store, folder / "build")


def _paths(layers: Sequence[Layer], top: str, store: Store) -> list[str]:
    listed = (path for layer in layers for path in listing.paths(layer, store))
    return [path.removeprefix(top) for path in listed if path.startswith(top)]
