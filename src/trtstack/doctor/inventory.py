"""Which versions an examined machine has, and how they differ from a lock's."""

from collections.abc import Iterator
from dataclasses import dataclass

from trtstack.compat.check import check_target
from trtstack.compat.facts import product
from trtstack.compat.versions import parts as numbers
from trtstack.doctor import python_packages
from trtstack.doctor.examine import Examined
from trtstack.doctor.finding import Finding
from trtstack.doctor.hardware import Hardware
from trtstack.doctor.libraries.versions import Version, identify, version_of
from trtstack.doctor.rules import host
from trtstack.doctor.rules.mixed import vendor_libraries
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target
from trtstack.platforms import PlatformName

_TITLES = {
    "nvinfer": "TensorRT",
    "tensorrt_rtx": "TensorRT-RTX",
    "cudart": "CUDA",
    "cudnn": "cuDNN",
}


@dataclass(frozen=True)
class Copy:
    title: str
    version: Version
    path: str


@dataclass(frozen=True)
class Destination:
    """Where an engine is to load, and what is installed there."""

    copies: list[Copy]
    platform: PlatformName
    hardware: Hardware


def list_copies(examined: list[Examined]) -> list[Copy]:
    return [copy for one in examined for copy in _list_loaded(one)]


def _list_loaded(examined: Examined) -> list[Copy]:
    machine = examined.machine
    copies: dict[str | None, Copy] = {}
    for process in examined.processes:
        if python_packages.is_interpreter(path := process.program.path):
            version = Version(numbers(python_packages.python_version(machine, path) or ""))
            copies.setdefault(machine.files.real(path), Copy("Python", version, path))
        for load in vendor_libraries(machine, process):
            if title := _TITLES.get(identify(machine, load.path).stem):
                copy = Copy(title, version_of(machine, load.path), load.path)
                copies.setdefault(machine.files.real(load.path), copy)
    return list(copies.values())


def locked_tensorrt(target: Target, lock: Lock) -> list[Copy]:
    if not target.tensorrt:
        return []
    version = Version(numbers(lock.versions["tensorrt"]))
    return [Copy(product(target.tensorrt.flavor), version, f"the stack {target.stack}")]


def differences(target: Target, lock: Lock, here: list[Copy]) -> Iterator[Finding]:
    """No fault of either: an image does not use this machine's copies."""
    flavor = target.tensorrt.flavor if target.tensorrt else "full"
    titles = {"python": "Python", "cuda": "CUDA", "cudnn": "cuDNN"}
    fix = f"`trtstack run --stack {target.stack}` and `trtstack export` give the locked one."
    for key, title in (titles | {"tensorrt": product(flavor)}).items():
        if not (locked := lock.versions.get(key)):
            continue
        ours = [copy for copy in here if copy.title == title]
        wanted, places = Version(numbers(locked)), 2 if key == "cuda" else 4
        others = [c for c in ours if c.version.differs(wanted, places) or not c.version.parts]
        if others or not ours:
            has = " and ".join(f"{copy.version} ({copy.path})" for copy in others) or "none"
            message = f"The lock has {title} {locked}, and this machine has {has}."
            yield Finding("info", key, target.stack, message, fix)


def driverless(stack: str, hardware: Hardware) -> Iterator[Finding]:
    if not hardware.driver:
        message = "This machine has no NVIDIA driver, so the stack cannot use a GPU here."
        yield Finding("info", "driver", stack, message, "Install the NVIDIA driver.")


def suitability(target: Target, lock: Lock, hardware: Hardware) -> Iterator[Finding]:
    """The driver, the GPU and the CPU are the machine's own even in a container."""
    yield from driverless(target.stack, hardware)
    sms: list[str | None] = [str(gpu.sm) for gpu in hardware.gpus]
    for gpu in sms or [None]:
        for found in check_target(target, gpu=gpu, driver=hardware.driver):
            for part in {"driver", "gpu"}.intersection(found.components):
                yield Finding(found.severity, part, target.stack, found.message, found.fix)
    for name in [pin.url or pin.file for pin in lock.archives] + [w.name for w in lock.wheels]:
        yield from host.avx(name, target.stack, hardware)
