"""What the rules judge, and what they find."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from trtstack.checks import Severity
from trtstack.compat import facts, jetpacks
from trtstack.compat.versions import below, series, starts
from trtstack.manifest.gpus import Gpu
from trtstack.manifest.model import Target
from trtstack.platforms import PLATFORMS, Platform

PAGE = "docs/compatibility.md"
_JETPACK_6_DRIVER = "540"


@dataclass(frozen=True)
class Situation:
    """A target's versions, with the GPU and driver that it is meant for."""

    platform: str = "linux-64"
    base: str = "scratch"
    cuda: str | None = None
    tensorrt: str | None = None
    flavor: str = "full"
    from_pip: bool = False
    """Whether full TensorRT comes from wheels."""
    from_base: tuple[str, ...] = ()
    """The keys of the components that the base provides."""
    from_url: tuple[str, ...] = ()
    """The keys of those whose archive the manifest gives."""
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
            from_pip=bool(tensorrt and tensorrt.flavor == "full" and tensorrt.provider == "pip"),
            from_base=target.from_base,
            from_url=tuple(k for k in jetpacks.KEYS if getattr(getattr(target, k), "url", None)),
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
    def own_archive(self) -> bool:
        return "tensorrt" in self.from_url

    @property
    def from_archive(self) -> bool:
        """Whether TensorRT comes as it does with no `from`."""
        return not self.from_pip and "tensorrt" not in self.from_base

    @property
    def has_oss(self) -> bool:
        """Whether it has a TensorRT product for which TensorRT-OSS has tags."""
        return bool(self.tensorrt) and any(r.oss_tag for r in facts.releases(self.flavor))

    @cached_property
    def jetsons(self) -> tuple[int, ...]:
        """The SMs of the Jetson boards that it is for, by its GPU, `gpu_archs` or driver."""
        if self.platform != jetpacks.PLATFORM:
            return ()
        asked = [*self.gpu_archs, *([self.gpu.sm] if self.gpu else [])]
        if not self.gpu and starts(_JETPACK_6_DRIVER, self.driver or "0"):
            asked.append(jetpacks.ORIN)
        return jetpacks.jetson_sms(asked)

    @property
    def has_l4t_base(self) -> bool:
        return self.base.partition("@")[0].rpartition("/")[2].startswith("l4t-")

    @property
    def is_jetson(self) -> bool:
        return bool(self.jetsons) or (self.has_l4t_base and self.platform == jetpacks.PLATFORM)

    @property
    def needs_l4t_binaries(self) -> bool:
        """Whether it is for a Jetson, with a CUDA for which Jetsons have builds of their own."""
        cuda = self.cuda or (self.release.cuda_builds[0] if self.release else None)
        return self.is_jetson and not (cuda and jetpacks.takes_server_binaries(cuda))

    @property
    def has_jetpack_driver(self) -> bool:
        """Whether the driver is a Jetson's, whose numbers do not compare with the others'."""
        if not self.is_jetson or not self.driver:
            return False
        known = any(jetpack.has_driver(self.driver) for jetpack in jetpacks.jetpacks())
        return known or self.needs_l4t_binaries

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
