"""One run of `doctor`: from what the user names to what is examined."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from trtstack.doctor import inventory, stacks, starting_points
from trtstack.doctor.examine import Examined, examine
from trtstack.doctor.finding import Finding
from trtstack.doctor.hardware import Hardware, this_hardware
from trtstack.doctor.inventory import Destination
from trtstack.doctor.loaders.follow import Program, follow
from trtstack.doctor.machine import Machine, this_machine
from trtstack.doctor.rules import host, mixed, msvc_runtime
from trtstack.errors import BadInput
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target
from trtstack.oci.image import Image


@dataclass(frozen=True)
class LockedStack:
    """The stack that was named."""

    target: Target
    lock: Lock
    image: Image | None


def diagnose(
    binaries: Sequence[str], search_path: str | None, stack: LockedStack | None
) -> tuple[list[Examined], list[Finding]]:
    """What was examined, and the findings that are about none of its libraries."""
    machine, hardware = this_machine(search_path), this_hardware()
    examined = _named(machine, binaries, hardware)
    here = examined or [_whole_machine(machine, hardware)]
    if not stack:
        return here, []
    copies = inventory.list_copies(here)
    findings = [
        *inventory.suitability(stack.target, stack.lock, hardware),
        *inventory.differences(stack.target, stack.lock, copies),
    ]
    if stack.image:
        examined.append(stacks.examine_image(stack.target, stack.lock.versions, stack.image))
    elif not binaries:
        name = stack.target.stack
        message = f"The image of {name} is not in the store, so it was not examined."
        findings.append(Finding("info", "image", name, message, "Run `trtstack build` first."))
    return examined, findings


def find_destination(
    binaries: Sequence[str], search_path: str | None, stack: LockedStack | None
) -> tuple[list[Examined], Destination]:
    """Where an engine is to load: in the named programs, else the stack, else this machine."""
    machine, hardware = this_machine(search_path), this_hardware()
    examined = _named(machine, binaries, hardware)
    if stack and not examined:
        copies = inventory.locked_tensorrt(stack.target, stack.lock)
        return [], Destination(copies, stack.target.platform, hardware)
    here = examined or [_whole_machine(machine, hardware)]
    return examined, Destination(
        inventory.list_copies(here), here[0].machine.platform.name, hardware
    )


def _whole_machine(machine: Machine, hardware: Hardware) -> Examined:
    examined = examine(machine, starting_points.of_machine(machine), hardware)
    extra = [
        f for process in examined.processes for f in host.no_driver(machine, process, hardware)
    ]
    if not any(mixed.vendor_libraries(machine, process) for process in examined.processes):
        message = (
            "No TensorRT, CUDA or cuDNN library is on the search path or in Python's packages."
        )
        fix = "Name a program with --binary, or the libraries' folders with --path."
        extra.append(Finding("info", "tensorrt", "", message, fix))
    return examined.also(extra)


def _named(machine: Machine, names: Sequence[str], hardware: Hardware) -> list[Examined]:
    """Each exported folder by itself, and all the other files and folders together."""
    paths = [_existing(name) for name in names]
    exports = [path for path in paths if stacks.is_export(path)]
    results = [_export(path, machine, hardware) for path in exports]
    if others := [path.as_posix() for path in paths if path not in exports]:
        results.append(_files(machine, others, hardware))
    return results


def _export(folder: Path, here: Machine, hardware: Hardware) -> Examined:
    examined = stacks.examine_export(folder, hardware=hardware)
    runs_here = examined.machine.platform == here.platform
    return examined.also(inventory.driverless(str(folder), hardware) if runs_here else ())


def _existing(name: str) -> Path:
    path = Path(name).expanduser()
    if name and (path.exists() or path.is_symlink()):
        return path.absolute()
    if found := shutil.which(name):
        return Path(found).absolute()
    raise BadInput(f"--binary: {name} does not exist", "Name a program, a library or a folder.")


def _files(machine: Machine, paths: Sequence[str], hardware: Hardware) -> Examined:
    wanted: list[Program] = []
    for path in paths:
        if machine.files.is_folder(path):
            if not (inside := list(starting_points.of_folder(machine, path))):
                raise BadInput(f"--binary: {path} holds no program or library", "Name one.")
            wanted += inside
        elif not msvc_runtime.static_flag(machine, path):
            wanted += starting_points.of_file(machine, path)
    examined = examine(machine, wanted, hardware)
    extra = list(msvc_runtime.between_static(machine, paths))
    # Engines pass between such a program and Python, so its wheel is worth a look unasked.
    if users := [p for p in examined.processes if mixed.uses_tensorrt(machine, p)]:
        wheels = [
            follow(machine, program) for program in starting_points.of_tensorrt_wheels(machine)
        ]
        extra += mixed.between(machine, [*users, *wheels])
    return examined.also(extra)
