"""What the rules judge, and what they find."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from trtstack.checks import Severity
from trtstack.compat import facts
from trtstack.compat.versions import below, series
from trtstack.manifest.gpus import Gpu
from trtstack.manifest.model import Target
from trtstack.platforms import PLATFORMS, Platform

PAGE = "docs/compatibility.md"


@dataclass(frozen=True)
class Situation:
    """A target's versions, with the GPU and driver that it is meant for."""

    platform: str = "linux-64"
    base: str = "scratch"
    cuda: str | None = None
    tensorrt: str | None = None
    flavor: str = "full"
    own_archive: bool = False
    from_pip: bool = False
    """Whether full TensorRT comes from wheels."""
    from_base: tuple[str, ...] = ()
    """The keys of the components that the base provides."""
    cudnn: str | None = None
    python: str | None = None
    gpu_archs: tuple[int, ...] = ()
    gcc: str | None = None
    msvc: str | None = None
    cmake: str | None = None
    oss: str | None = None
    """The ref; empty for the release's own tag, and None for no `oss`."""
    oss_fork: bool = False
    oss_samples: bool = False
    compiles: bool = False
    pip: tuple[str, ...] = ()
    gpu: Gpu | None = None
    driver: str | None = None

    @classmethod
    def of(cls, target: Target, gpu: Gpu | None = None, driver: str | None = None) -> "Situation":
        compiles = target.role == "devel" or target.compiles
        compiler = target.system.compiler if compiles else None
        tensorrt = target.tensorrt
        return cls(
            platform=target.platform,
            base=target.base,
            cuda=target.cuda.version if target.cuda else None,
            tensorrt=tensorrt.version if tensorrt else None,
            flavor=tensorrt.flavor if tensorrt else "full",
            own_archive=bool(tensorrt and tensorrt.url),
            from_pip=bool(tensorrt and tensorrt.flavor == "full" and tensorrt.provider == "pip"),
            from_base=target.from_base,
            cudnn=target.cudnn.version if target.cudnn else None,
            python=target.python,
            gpu_archs=target.gpu_archs,
            gcc=target.toolchain.gcc if compiler == "gcc" else None,
            msvc=target.toolchain.msvc if compiler == "msvc" else None,
            cmake=target.toolchain.cmake,
            oss=(target.oss.ref or "") if target.oss else None,
            oss_fork=bool(target.oss and not re.search(r"(?i)nvidia/tensorrt\b", target.oss.repo)),
            oss_samples=bool(target.oss and "samples" in target.oss.components),
            compiles=target.compiles,
            pip=tuple(entry.spec for entry in target.pip if entry.spec),
            gpu=gpu,
            driver=driver,
        )

    @property
    def system(self) -> Platform:
        return PLATFORMS[self.platform]

    @property
    def from_archive(self) -> bool:
        """Whether TensorRT comes as it does with no `from`."""
        return not self.from_pip and "tensorrt" not in self.from_base

    @property
    def has_oss(self) -> bool:
        """Whether it has a TensorRT product for which TensorRT-OSS has tags."""
        return bool(self.tensorrt) and any(r.oss_tag for r in facts.releases(self.flavor))

    @cached_property
    def toolkit(self) -> str | None:
        """CUDA's major.minor, if the tables have it."""
        return facts.cuda_toolkit(self.cuda) if self.cuda else None

    @cached_property
    def release(self) -> facts.Release | None:
        """The tables' row for this TensorRT. An earlier build of a known series borrows one."""
        if not self.tensorrt:
            return None
        asked = (self.tensorrt, self.flavor, self.cuda, self.platform, self.from_pip)
        if exact := facts.tensorrt_release(*asked):
            return exact
        kin = facts.nearest_release(self.tensorrt, self.flavor)
        newest = facts.releases(self.flavor)[-1]
        if series(kin.version) != series(self.tensorrt) or below(newest.version, self.tensorrt):
            return None
        return replace(kin, version=self.tensorrt)


@dataclass(frozen=True)
class Problem:
    severity: Severity
    message: str
    source: str
    """What confirms it. An error with no source is reported as a warning."""
    advice: str = ""
    """A next step that is not a change of versions."""


@dataclass(frozen=True)
class Rule:
    name: str
    components: tuple[str, ...]
    judge: Callable[[Situation], Iterable[Problem]]
    searched: bool = True
    """Whether the nearest working versions are its fix. If not, each problem has advice."""


def span(first: object, last: object) -> str:
    return str(first) if first == last else f"{first} to {last}"


def sms(numbers: Iterable[int]) -> str:
    return "SM " + ", ".join(map(str, numbers))


def gpu_title(gpu: Gpu) -> str:
    return f"{gpu.name} (SM {gpu.sm})" if gpu.kind else gpu.name


SmFault = tuple[Severity, list[int], str, str]
"""A severity, the SMs at fault, what a library runs on, and the source for that."""


def in_archs(faults: Iterable[SmFault]) -> Iterator[Problem]:
    for severity, numbers, claim, source in faults:
        yield Problem(severity, f"{claim}, and gpu_archs has {sms(numbers)}", source)


def on_gpu(faults: Iterable[SmFault], gpu: Gpu) -> Iterator[Problem]:
    for severity, _, claim, source in faults:
        yield Problem(severity, f"{claim}, and the GPU is {gpu_title(gpu)}", source)
