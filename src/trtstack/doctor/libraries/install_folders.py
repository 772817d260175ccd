"""Libraries that are installed where no loader looks."""

import posixpath

from trtstack.doctor.filesystem import cache_by_path
from trtstack.doctor.libraries.names import parse_name
from trtstack.doctor.machine import Machine

_USUAL_PLACES = (
    "usr/local/cuda*",
    "usr/local/tensorrt*",
    "usr/local/trt*",
    "usr/src/tensorrt",
    "opt/cuda*",
    "opt/tensorrt*",
    "tensorrt*",
    "Program Files/NVIDIA/*",
    "Program Files/NVIDIA GPU Computing Toolkit/*",
)
_VARIABLES = ("CUDA_PATH", "CUDA_HOME", "CUDNN_PATH", "TENSORRT_ROOT", "TRT_LIB_DIR")
_DEPTH, _LIMIT = 8, 20_000


def find_folders(machine: Machine) -> list[str]:
    """Where NVIDIA's installers and guides put things, and where the variables say they are."""
    top = f"{machine.env.get('SYSTEMDRIVE', '')}/"
    named = [machine.absolute(machine.env[name]) for name in _VARIABLES if machine.env.get(name)]
    usual = [f for place in _USUAL_PLACES for f in machine.files.glob(top, place, any_case=True)]
    return list(dict.fromkeys(filter(None, map(machine.files.real, [*named, *usual]))))


def find_versions(machine: Machine, name: str, around: tuple[str, ...]) -> list[str]:
    """Every version of this library that is near the folders `around`, or in a usual place."""
    stem = parse_name(name).stem
    tops = (
        [machine.stack.root]
        if machine.stack
        else [*_enclosing_folders(around), *find_folders(machine)]
    )
    return list(
        dict.fromkeys(path for top in tops for path in _index_libraries(machine, top).get(stem, ()))
    )


def _enclosing_folders(folders: tuple[str, ...]) -> list[str]:
    """The folder that holds them all, or the parent of each. Never one as wide as /usr or C:/."""
    shared = posixpath.commonprefix([f"{folder}/" for folder in folders]).rpartition("/")[0]
    if len(set(folders)) > 1 and shared.count("/") > 1:
        return [shared]
    parents = dict.fromkeys(posixpath.dirname(f) if f.count("/") > 2 else f for f in folders)
    return [folder for folder in parents if folder.count("/") > 1]


@cache_by_path
def _index_libraries(machine: Machine, top: str) -> dict[str, list[str]]:
    by_stem: dict[str, list[str]] = {}
    for path in machine.files.walk(top, _DEPTH, _LIMIT):
        if ".so" in path or path.lower().endswith(".dll"):
            by_stem.setdefault(parse_name(path).stem, []).append(path)
    return by_stem
