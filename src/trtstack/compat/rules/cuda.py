"""CUDA against SMs, host compilers, the GPU and the driver."""

from collections.abc import Iterator

from trtstack.checks import Severity
from trtstack.compat import facts
from trtstack.compat.jetpacks import jetson_sms
from trtstack.compat.situation import PAGE, Problem, Situation, gpu_title, sms, span
from trtstack.compat.tables import table
from trtstack.compat.versions import below, major, within

_NOTES = "https://docs.nvidia.com/cuda/cuda-toolkit-release-notes/index.html"
_GPUS = "https://developer.nvidia.com/cuda-gpus"


def known(s: Situation) -> Iterator[Problem]:
    """The CUDA toolkit exists and is in the tables."""
    if not s.cuda or s.toolkit:
        return
    toolkits = facts.toolkits()
    if within(s.cuda, toolkits[0], toolkits[-1]):
        near = [toolkit for toolkit in toolkits if below(toolkit, s.cuda)][-1]
        message = (
            f"NVIDIA released no CUDA {s.cuda} toolkit, though nvidia-smi may show that number"
        )
        yield Problem("error", message, _NOTES, f"Set `cuda: {near}`.")
    else:
        message = f"CUDA {s.cuda} is not in the tables, so it is not checked"
        advice = f"The tables run from {toolkits[0]} to {toolkits[-1]}."
        yield Problem("warning", message, PAGE, advice)


def archs(s: Situation) -> Iterator[Problem]:
    """nvcc compiles for every SM of `gpu_archs`."""
    if not s.toolkit:
        return
    compiled = facts.cuda_fact("sms", s.toolkit)
    if refused := [sm for sm in s.gpu_archs if sm not in compiled.value]:
        message = f"nvcc {s.toolkit} does not compile for {sms(refused)}"
        yield Problem(
            "warning" if min(refused) > facts.newest_sm() else "error", message, compiled.source
        )


def gpu(s: Situation) -> Iterator[Problem]:
    """CUDA knows the architecture of `--gpu`."""
    if not s.toolkit or not s.gpu:
        return
    compiled = facts.cuda_fact("sms", s.toolkit)
    if s.gpu.sm in compiled.value:
        return
    if kin := _runs_on(s.gpu.sm, compiled.value):
        message = (
            f"CUDA {s.toolkit} predates {gpu_title(s.gpu)}, which can only run its SM {kin} code"
        )
        yield Problem("warning", message, compiled.source)
    else:
        severity: Severity = "warning" if s.gpu.sm > facts.newest_sm() else "error"
        yield Problem(
            severity, f"CUDA {s.toolkit} has no code for {gpu_title(s.gpu)}", compiled.source
        )


def _runs_on(sm: int, built: tuple[int, ...]) -> int | None:
    """The newest of `built` whose machine code a GPU runs: one of its own major, and no newer."""
    return max((each for each in built if each // 10 == sm // 10 and each <= sm), default=None)


def gpu_in_archs(s: Situation) -> Iterator[Problem]:
    """Code built for `gpu_archs` runs on `--gpu`."""
    if not s.gpu or not s.gpu_archs or _runs_on(s.gpu.sm, s.gpu_archs):
        return
    message = f"gpu_archs has {sms(s.gpu_archs)}, and no machine code for {gpu_title(s.gpu)}"
    if max(s.gpu_archs) < s.gpu.sm:
        yield Problem("warning", f"{message}; only PTX could run, compiled at start-up", _GPUS)
    else:
        yield Problem("error", message, _GPUS)


def gpu_platform(s: Situation) -> Iterator[Problem]:
    """A Jetson gets an aarch64 target."""
    if s.gpu and jetson_sms([s.gpu.sm]) and s.platform != "linux-aarch64":
        message = f"{s.gpu.name} is an aarch64 board, and this target is {s.platform}"
        yield Problem("warning", message, _GPUS, "Use a target with `platform: linux-aarch64`.")


def gcc(s: Situation) -> Iterator[Problem]:
    """nvcc accepts this gcc."""
    if not s.toolkit or not s.gcc:
        return
    accepted = facts.cuda_fact("gcc", s.toolkit)
    if not within(s.gcc, *accepted.value):
        newest = facts.cuda_fact("gcc", facts.toolkits()[-1]).value[1]
        refused = below(accepted.value[1], s.gcc) and not below(newest, s.gcc)
        message = f"nvcc {s.toolkit} accepts gcc {span(*accepted.value)}, not {s.gcc}"
        yield Problem("error" if refused else "warning", message, accepted.source)


def msvc(s: Situation) -> Iterator[Problem]:
    """nvcc accepts this MSVC toolset."""
    if not s.toolkit or not s.msvc:
        return
    accepted = facts.cuda_fact("msvc", s.toolkit)
    toolset = facts.msvc_toolset(s.msvc, s.toolkit)
    if not toolset:
        yield Problem("warning", f"Visual Studio {s.msvc} is not in the tables", accepted.source)
    elif not within(toolset, *accepted.value):
        newest = facts.cuda_fact("msvc", facts.toolkits()[-1]).value[1]
        asked = toolset if "." in s.msvc else f"those of Visual Studio {s.msvc}"
        message = f"nvcc {s.toolkit} accepts MSVC toolsets {span(*accepted.value)}, not {asked}"
        yield Problem("warning" if below(newest, toolset) else "error", message, accepted.source)


def driver(s: Situation) -> Iterator[Problem]:
    """`--driver` runs this CUDA, in full or through minor-version compatibility."""
    if not s.cuda or not s.toolkit or not s.driver or s.has_jetpack_driver:
        return
    floor, own = facts.drivers(s.cuda, s.system.os)
    advice = f"Update the driver to {own.value} or later." if own.value else "Update the driver."
    if floor.value and below(s.driver, floor.value):
        message = f"CUDA {s.cuda} needs driver {floor.value} or later, not {s.driver}"
        yield Problem("error", message, floor.source, advice)
    elif driver_predates(s.driver, s.cuda, s.system.os):
        message = (
            f"driver {s.driver} is older than CUDA {s.cuda}, which then runs through minor-version "
            "compatibility: its PTX does not load, and on GeForce cards a container's cuda-compat "
            "libraries fail with error 804"
        )
        yield Problem("warning", message, own.source or _NOTES, advice)


def driver_predates(version: str, cuda: str, os: str) -> bool:
    """Whether a driver is older than the one that a toolkit came with.

    Where that one is not known, a driver is older if an earlier toolkit came with its branch.
    """
    if own := facts.drivers(cuda, os)[1].value:
        return below(version, own)
    earlier = [row["linux"] for row in table("cuda")["drivers"] if below(row["cuda"], cuda)]
    return bool(earlier) and major(version) <= major(earlier[-1])


def driver_gpu(s: Situation) -> Iterator[Problem]:
    """`--driver` is no older than `--gpu`."""
    if not s.gpu or not s.driver or jetson_sms([s.gpu.sm]):
        return
    knowing = [t for t in facts.toolkits() if s.gpu.sm in facts.cuda_fact("sms", t).value]
    if not knowing or knowing[0] == facts.toolkits()[0]:
        return
    own = facts.drivers(knowing[0], "linux")[1]
    if own.value and major(s.driver) < major(own.value):
        message = (
            f"driver {s.driver} is older than any that came with a CUDA for {gpu_title(s.gpu)}"
        )
        advice = f"Update the driver to {major(own.value)} or later."
        yield Problem("warning", message, own.source, advice)
