"""The machine under the libraries: its driver, its CPU and its choice of toolkit."""

import posixpath
import re
from collections.abc import Iterator

from trtstack.compat import facts, jetpacks
from trtstack.compat.versions import below
from trtstack.doctor.finding import Finding
from trtstack.doctor.hardware import Hardware
from trtstack.doctor.libraries.names import dotted
from trtstack.doctor.libraries.versions import describe, identify, version_of
from trtstack.doctor.loaders.model import Process
from trtstack.doctor.machine import Machine
from trtstack.doctor.rules.mixed import vendor_libraries

_NEEDS_AVX = re.compile(
    r"(lib)?(paddle(_inference|_fluid|paddle|\.)|tensorflow(_cc|_framework|\.|$))"
)
_DRIVERS = {"linux": "libcuda.so.1", "windows": "nvcuda.dll"}


def check_driver_version(
    machine: Machine, process: Process, hardware: Hardware
) -> Iterator[Finding]:
    """Check the driver that the process loads, or else this machine's, against its CUDA."""
    if not process.loaded:
        return
    os = "windows" if process.loaded[0][1].format == "pe" else "linux"
    paths = (load.path for load, _ in process.loaded if load.name.lower() == _DRIVERS[os])
    loaded = next((dotted(version_of(machine, path).parts) for path in paths), None)
    if not (version := loaded or (hardware.driver if os == machine.platform.os else None)):
        return
    for load in vendor_libraries(machine, process):
        name = identify(machine, load.path)
        if len(name.cuda_majors) != 1:
            continue
        own = version_of(machine, load.path).parts[:2] if name.stem == "cudart" else ()
        cuda = dotted(own or name.cuda_majors)
        floor = facts.drivers(cuda if "." in cuda else f"{cuda}.0", os)[0].value
        on_jetson = jetpacks.jetson_sms(gpu.sm for gpu in hardware.gpus)
        if (on_jetson or process.loaded[0][1].machine == "aarch64") and any(
            jetpack.has_driver(version) and jetpack.runs_cuda(cuda)
            for jetpack in jetpacks.jetpacks()
        ):
            continue
        if floor and below(version, floor):
            title = describe(machine, load.path)
            message = f"The NVIDIA driver, {version}, is too old: {title} needs {floor} or later."
            fix = f"Upgrade the driver to {floor} or later, or use an older CUDA."
            yield Finding("error", _DRIVERS[os], load.path, message, fix, ("driver", floor))


def check_driver_present(
    machine: Machine, processes: list[Process], hardware: Hardware
) -> Iterator[Finding]:
    """Warn of a whole machine with no driver. One program may be meant to run elsewhere."""
    for load in (load for process in processes for load in process.loads):
        optional = load.name == _DRIVERS[machine.platform.os] and not load.absence
        if optional and load.is_missing and not hardware.driver:
            message = f"This machine has no NVIDIA driver ({load.name}), so nothing can use a GPU."
            fix = "Install the NVIDIA driver. In a container, pass `--gpus all`."
            yield Finding("warning", load.name, load.needed_by, message, fix, ("no driver",))


def check_avx(path: str, user: str, hardware: Hardware) -> Iterator[Finding]:
    """Check that the CPU has AVX, if this library, wheel or archive needs it."""
    name = posixpath.basename(path)
    if hardware.avx is False and _NEEDS_AVX.match(name) and "noavx" not in path.lower():
        message = f"{path} needs AVX, which this CPU lacks: it stops at an illegal instruction."
        fix = "Use a CPU with AVX (give a virtual machine the host's CPU type), or a noavx build."
        yield Finding("error", name, user, message, fix, ("avx",))


def check_toolkit(machine: Machine) -> Iterator[Finding]:
    """Check that the nvcc on PATH and the variables that name headers mean one toolkit."""
    files, nvcc = machine.files, machine.which("nvcc")
    for variable in ("CUDA_PATH", "CUDA_HOME"):
        if not (value := machine.env.get(variable, "").strip('"')):
            continue
        if not (home := files.real(machine.absolute(value))):
            message = f"{variable} is {value}, which does not exist."
            yield Finding("warning", "nvcc", variable, message, f"Correct or unset {variable}.")
        elif nvcc:
            own = (files.real(nvcc) or nvcc).rsplit("/", 2)[0]
            ours, theirs = _toolkit_version(machine, own), _toolkit_version(machine, home)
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


def _toolkit_version(machine: Machine, home: str) -> str | None:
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
