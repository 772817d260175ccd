"""Several versions of TensorRT, CUDA or cuDNN, in one process or between programs."""

import itertools
import posixpath
from collections.abc import Iterator, Sequence

from trtstack.checks import Severity
from trtstack.doctor.finding import Finding
from trtstack.doctor.libraries.names import is_stub
from trtstack.doctor.libraries.versions import are_different, describe, identify, version_of
from trtstack.doctor.loaders.model import Load, Process
from trtstack.doctor.machine import Machine

_ENGINE_MAKERS = ("nvinfer", "tensorrt_rtx")
_CUBLAS = {"cublas", "cublaslt"}


def vendor_libraries(machine: Machine, process: Process) -> list[Load]:
    """The loaded NVIDIA libraries of a release: no Myelin, stub or source build."""
    return [
        load
        for load, binary in process.loaded
        if (name := identify(machine, load.path)).is_stack_library
        and name.stem not in ("myelin", "trtexec")
        and not is_stub(load.path, binary)
        and not (machine.stack and machine.stack.was_built(load.path))
    ]


def uses_tensorrt(machine: Machine, process: Process) -> bool:
    return any(identify(machine, load.path).stem in _ENGINE_MAKERS for load, _ in process.loaded)


def check(machine: Machine, process: Process) -> Iterator[Finding]:
    for first, second in itertools.combinations(vendor_libraries(machine, process), 2):
        if severity := _grade_clash(machine, first.path, second.path):
            family = str(identify(machine, first.path).family)
            message = (
                f"Two versions of {family} are mixed in one process, that of "
                f"{process.program.label}: {_cite(machine, first)}, and {_cite(machine, second)}."
            )
            fix = (
                f"Take every {family} library from one install, remove the other from the search "
                "path, and build again what was linked against it."
            )
            about = ("mixed", family, *sorted(posixpath.dirname(x.path) for x in (first, second)))
            yield Finding(severity, second.name, second.needed_by, message, fix, about)


def _cite(machine: Machine, load: Load) -> str:
    return describe(machine, load.path) + (f" for {load.parent.name}" if load.parent else "")


def _grade_clash(machine: Machine, first: str, second: str) -> Severity | None:
    one, other = identify(machine, first), identify(machine, second)
    ours, theirs = version_of(machine, first), version_of(machine, second)
    if one.family != other.family:
        return None
    if one.family == "CUDA":
        majors = set(one.cuda_majors), set(other.cuda_majors)
        if all(majors) and not majors[0] & majors[1]:
            return "warning"
        if ours.from_folder != theirs.from_folder or not ours.differs(theirs):
            return None
        if {one.stem, other.stem} == _CUBLAS:
            return "error"
        return "warning" if ours.from_folder or one.stem == other.stem else None
    if one.family == "cuDNN" and ours.differs(theirs, places=1):
        return "warning"
    if ours.differs(theirs, places=3 if one.family == "cuDNN" else 2):
        return "error"
    return "warning" if ours.differs(theirs, places=3) else None


def check_between(machine: Machine, processes: Sequence[Process]) -> Iterator[Finding]:
    """Compare programs that will share engines, and packages that will share a process."""
    first_users: dict[tuple[str, str], tuple[Process, Load]] = {}
    for process in processes:
        program = process.program
        for load in vendor_libraries(machine, process):
            name = identify(machine, load.path)
            engines = name.stem in _ENGINE_MAKERS
            if not load.binary or not (engines or program.package):
                continue
            key = (name.stem, load.binary.format if engines else program.path)
            earlier, theirs = first_users.setdefault(key, (process, load))
            if earlier is process or not are_different(machine, theirs.path, load.path):
                continue
            message = (
                f"Two programs use different copies of {name.family}. {earlier.program.label} uses "
                f"{describe(machine, theirs.path)}, and {program.label} uses "
                f"{describe(machine, load.path)}.\n"
            ) + (
                "An engine loads only in the very version that built it, even where major and "
                "minor agree."
                if engines
                else "In one Python process, the package that is imported first decides."
            )
            fix = f"Install the same {name.family} for both, or remove one copy."
            about = ("between", str(name.family), posixpath.dirname(load.path))
            yield Finding("warning", load.name, program.path, message, fix, about)
