"""What a Windows export has beyond its packages."""

from pathlib import Path

from trtstack.image.plan import ImagePlan
from trtstack.image.windows import activation, compiling
from trtstack.image.windows.environment import environment, search
from trtstack.store.store import Store


def finish_export(plan: ImagePlan, store: Store, folder: Path) -> None:
    """Nothing written here names `folder`, so it can be moved."""
    with_compilers = plan.target.role == "devel" or bool(plan.builds)
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    found = search(plan, with_compilers)
    if found.has_globs:
        found = found.expanded(name for name, path in paths.items() if path.is_dir())
    activation.write(plan, environment(plan, found, with_compilers), paths, folder)
    if plan.builds:
        compiling.write(plan, store, folder)
