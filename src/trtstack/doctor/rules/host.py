"""The machine under the libraries: its driver, its CPU and its choice of toolkit."""

import posixpath
import re
from collections.abc import Iterator

from trtstack.compat import facts
from trtstack.compat.versions import below
from trtstack.doctor.finding import Finding
from trtstack.doctor.hardware import Hardware
from trtstack.doctor.libraries.names import dotted
from trtstack.doctor.libraries.versions import describe, identify, version_of
from trtstack.doctor.loaders.follow import Process
from trtstack.doctor.machine import Machine
from trtstack.doctor.rules.mixed import vendor_libraries

_NEEDS_AVX = re.compile(
    r"(lib)?(paddle(_inference|_fluid|paddle|\.)|tensorflow(_cc|_framework|\.|$))"
)
_DRIVERS = {"linux": "libcuda.so.1", "windows": "nvcuda.dll"}


def driver(machine: Machine, process: Process, hardware: Hardware) -> Iterator[Finding]:
    """The driver that the process loads, or else this machine's, against the CUDA that it loads."""
    if not process.loaded:
        return
    os = "windows" if process.loaded[0][1].format == "pe" else "linux"
    paths = (load.path for load, _ in process.loaded if load.name.lower() == _DRIVERS[os])
    loaded = next((dotted(version_of(machine, path).parts) for path in paths), None)
    if not (version := loaded or (hardware.driver if os == machine.platform.os else None)):
        return
    for load in vendor_libraries(machine, process):
        name = identify(machine, load.path)
        if len(name.cuda_majors) == 1:
            own = version_of(machine, load.path).parts[:2] if name.stem == "cudart" else ()
            cuda = dotted(own or name.cuda_majors)
            yield from old_driver(version, cuda, os, load.path, describe(machine, load.path))


def old_driver(version: str, cuda: str, os: str, user: str, title: str) -> Iterator[Finding]:
    floor = facts.drivers(cuda if "." in cuda else f"{cuda}.0", os)[0].value
    if floor and below(version, floor):
        message = f"The NVIDIA driver, {version}, is too old: {title} needs {floor} or later."
        fix = f"Upgrade the driver to {floor} or later, or use an older CUDA."
        yield Finding("error", _DRIVERS[os], user, message, fix, ("driver", floor))


def no_driver(machine: Machine, process: Process, hardware: Hardware) -> Iterator[Finding]:
    """For a whole machine. One program may be examined on a machine where it is never to run."""
    for load in process.loads:
        optional = load.name == _DRIVERS[machine.platform.os] and not load.absence
        if optional and load.is_missing and not hardware.driver:
            message = f"This machine has no NVIDIA driver ({load.name}), so nothing can use a GPU."
            fix = "Install the NVIDIA driver. In a container, pass `--gpus all`."
            yield Finding("warning", load.name, load.needed_by, message, fix, ("no driver",))


def avx(path: str, user: str, hardware: Hardware) -> Iterator[Finding]:
    """For a library, a wheel or an archive."""
    name = posixpath.basename(path)
    if hardware.avx is False and _NEEDS_AVX.match(name) and "noavx" not in path.lower():
        message = f"{path} needs AVX, which this CPU lacks: it stops at an illegal instruction."
        fix = "Use a CPU with AVX (give a virtual machine the host's CPU type), or a noavx build."
        yield Finding("error", name, user, message, fix, ("avx",))


def toolkit(machine: Machine) -> Iterator[Finding]:
    """Build tools take nvcc from PATH, and headers and libraries from these variables."""
    files, nvcc = machine.files, machine.which("nvcc")
    for variable in ("CUDA_PATH", "CUDA_HOME"):
        if not (value := machine.env.get(variable, "").strip('"')):
            continue
        if not (home := files.real(machine.absolute(value))):
            message = f"{variable} is {value}, which does not exist."
            yield Finding("warning", "nvcc", variable, message, f"Correct or unset {variable}.")
        elif nvcc:
            own = (files.real(nvcc) or nvcc).rsplit("/", 2)[0]
            ours, theirs = toolkit_version(machine, own), toolkit_version(machine, home)
            nested = f"{home}/".startswith(f"{own}/") and own.count("/") > 1
            if own == home or (ours == theirs if ours and theirs else nested):
                continue
            message = (
                f"nvcc and {variable} disagree: the nvcc on PATH is {nvcc} (CUDA "
                f"{ours or 'of unknown version'}), and {variable} is {value} (CUDA "
                f"{theirs or 'of unknown version'})."
            )
            fix = f"Set {variable} to {own}, or put {home}/bin first on PATH."
            yield Finding("warning", "nvcc", variable, message, fix)


def toolkit_version(machine: Machine, home: str) -> str | None:
    files = machine.files
    for nvcc in files.glob(home, "bin/nvcc") + files.glob(home, "bin/nvcc.exe"):
        for release in files.scan(nvcc, rb"release (\d+\.\d+), V"):
            return release
    clues = (
        (files.text(f"{home}/version.json"), r'"cuda"\s*:\s*\{[^}]*"version"\s*:\s*"(\d+\.\d+)'),
        (files.text(f"{home}/version.txt"), r"CUDA Version (\d+\.\d+)"),
        (posixpath.basename(home), r"(\d+\.\d+)"),
    )
    found = next(filter(None, (re.search(pattern, text) for text, pattern in clues)), None)
    return found[1] if found else None
