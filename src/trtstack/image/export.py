"""A stack installed in a folder, with no container."""

import re
import shlex
import tarfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from trtstack import progress
from trtstack.errors import BadInput
from trtstack.files import atomic_folder, write_file
from trtstack.image import direct
from trtstack.image.plan import ImagePlan
from trtstack.layers import packing
from trtstack.layers.entries import Entry
from trtstack.layers.recipe import Recipe
from trtstack.layers.tar import write_folder
from trtstack.layers.variables import Variables, own_variables, stack_variables
from trtstack.oci.image import Layer
from trtstack.store.store import Store

_MARKER = ".trtstack-export"
# conda packages keep 255 bytes for their prefix, and a script's first line has about as many.
_LONGEST_ROOT = 200
# Packages write their prefix into their scripts as it is, with no quoting.
_UNSAFE = re.compile(r"""[:;$`'"\\&|<>()\x00-\x1f]""")


def recipes(plan: ImagePlan) -> list[Recipe]:
    """On Windows, sources are compiled in the export itself, so the compilers go along."""
    layers = plan.layers
    shipped = layers.recipes(part for part in layers.parts if not part.build_only)
    compiles = plan.builds and plan.target.system.os == "windows"
    return [*shipped, *(layers.build_only if compiles else ()), *plan.last]


def write(plan: ImagePlan, store: Store, out: Path) -> None:
    out, system = out.resolve(), plan.target.system
    windows = system.os == "windows"
    root = system.root if windows else str(out)
    if not windows and (_UNSAFE.search(root) or len(root.encode()) > _LONGEST_ROOT):
        raise BadInput(
            f"{out} cannot be the root of a Linux stack",
            f"Name a folder of at most {_LONGEST_ROOT} bytes, with no colon or shell syntax.",
        )
    wanted = recipes(plan)
    with atomic_folder(out, _MARKER) as folder, plan.layers.bench(store, root=root) as bench:
        write_file(folder / _MARKER, "`trtstack export` replaces this folder whole.\n")
        store.start(download for recipe in wanted for download in recipe.downloads)
        for recipe in wanted:
            with (
                progress.track(f"installing {recipe.name}", "steps"),
                packing.staged(recipe, bench) as entries,
            ):
                write_folder(_under_root(entries, recipe), folder)
        if not windows:
            for layer in direct.compiled(plan, store):
                _unpack(layer, system.top, folder)
            write_file(folder / system.activation, _activation(plan, folder, root))
        else:
            from trtstack.image.windows.export import finish_export

            finish_export(plan, store, folder)
    if windows:
        from trtstack.image.windows.compiling import compile_in

        compile_in(plan, out)


def _under_root(entries: Iterable[Entry], recipe: Recipe) -> Iterator[Entry]:
    """The user's files that an image has outside <root> go to <root>/files."""
    for entry in entries:
        if entry.path.startswith(f"{recipe.top}/"):
            yield replace(entry, path=entry.path.removeprefix(f"{recipe.top}/"))
        elif recipe.name == "files" and not entry.is_folder:
            yield replace(entry, path=f"files/{entry.path}")


def _unpack(layer: Layer, top: str, folder: Path) -> None:
    with tarfile.open(layer.path, "r:") as tar:
        for member in tar:
            if member.name.startswith(f"{top}/"):
                stream = tar.extractfile(member) if member.isfile() else None
                content = stream.read() if stream else None
                path = member.name.removeprefix(f"{top}/")
                write_folder([Entry(path, content, member.linkname or None, member.mode)], folder)


def _activation(plan: ImagePlan, folder: Path, root: str) -> str:
    target, search = plan.target, plan.layers.search
    if search.has_globs:
        found = (path for path in folder.rglob("*") if path.is_dir())
        search = search.expanded(path.relative_to(folder).as_posix() for path in found)
    packages = stack_variables(target, plan.lock, search, root)
    chosen = Variables(values={"GPU_ARCHS": plan.gpu_archs} if target.gpu_archs else {})
    script = target.system.activation
    lines = [f"# Read this into a POSIX shell: `. {script}`. The folder cannot be moved."]
    for variables in (packages, chosen, own_variables(target, packages, root)):
        for name, folders in variables.paths.items():
            ours = shlex.quote(":".join(folders))
            lines.append(f'export {name}={ours}"${{{name}:+:${name}}}"')
        lines += (f"export {name}={shlex.quote(value)}" for name, value in variables.values.items())
    return "\n".join(lines) + "\n"
