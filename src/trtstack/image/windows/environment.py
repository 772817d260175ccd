"""The variables of a Windows stack, with <root> left open so that the folder can move."""

import re
from dataclasses import dataclass

from trtstack.compat.versions import series
from trtstack.image.plan import ImagePlan
from trtstack.layers.variables import Search, own_variables, stack_variables
from trtstack.platforms import WIN_64
from trtstack.tensorrt.providers import folders_of

ROOT = "\0"
"""Stands for <root> in a value. Each kind of script puts its own spelling there."""
SEARCH_PATHS = ("PATH", "INCLUDE", "LIB", "LIBPATH", "CMAKE_PREFIX_PATH")


@dataclass(frozen=True)
class Environment:
    """What activating a Windows stack sets."""

    paths: dict[str, tuple[str, ...]]
    """Folders that go in front of what the variable already has."""
    values: dict[str, str]
    toolset: str | None
    """The MSVC toolset to select, where the stack compiles."""


def toolset(plan: ImagePlan) -> str | None:
    """The MSVC toolset to install, or None where nothing is ever compiled."""
    locked = plan.lock.versions.get("msvc")
    return series(locked) if locked and (plan.target.role == "devel" or plan.builds) else None


def environment(plan: ImagePlan, found: Search, with_compilers: bool) -> Environment:
    target = plan.target
    stack = stack_variables(target, plan.lock, found, ROOT)
    stack.values.update(_cuda_variables(plan, found) | plan.archs_variable.values)
    if with_compilers:
        prefixes = ["cudnn"] if any(pin.kind == "cudnn" for pin in plan.lock.archives) else []
        prefixes += [tensorrt.prefix] if (tensorrt := folders_of(target)) else []
        prefixes += [archive.name for archive in target.archives]
        stack.paths["INCLUDE"] = _places(*found.includes, "env/Library/include")
        stack.paths["LIB"] = _places(*found.libraries, "env/Library/lib")
        stack.paths["CMAKE_PREFIX_PATH"] = _places(*prefixes, "env/Library")
    # On Windows, `Path` is PATH.
    named = {_spelled(name): value for name, value in target.env.items()}
    own = own_variables(target.model_copy(update={"env": named}), stack, ROOT)
    paths = {name: (*own.paths.get(name, ()), *folders) for name, folders in stack.paths.items()}
    return Environment(paths, stack.values | own.values, toolset(plan) if with_compilers else None)


def _spelled(name: str) -> str:
    return name.upper() if name.upper() in SEARCH_PATHS else name


def _places(*folders: str) -> tuple[str, ...]:
    return tuple(WIN_64.path(folder, ROOT) for folder in folders)


def _cuda_variables(plan: ImagePlan, found: Search) -> dict[str, str]:
    """CUDA_PATH, and its twin with the version in its name, which Visual Studio's rules read."""
    if not (cuda := plan.lock.versions.get("cuda")):
        return {}
    wheels = (re.match(r".*/nvidia/(cuda_runtime|cu\d+)(?=/)", f) for f in found.libraries)
    folder = next((wheel[0] for wheel in wheels if wheel), "env/Library")
    if any(pin.kind == "cuda" for pin in plan.lock.archives):
        folder = "cuda"
    versioned = f"CUDA_PATH_V{series(cuda).replace('.', '_')}"
    return dict.fromkeys(("CUDA_PATH", versioned), WIN_64.path(folder, ROOT))
