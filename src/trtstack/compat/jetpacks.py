"""Look-ups over data/jetpack.yaml: the JetPack releases, and the Jetson boards that run them."""

import functools
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from trtstack.compat import facts
from trtstack.compat.tables import table
from trtstack.compat.versions import below, major, parts, series, starts, within

KEYS = ("tensorrt", "cuda", "cudnn")
ORIN = 87
PLATFORM = "linux-aarch64"
_SMS = (53, 62, 72, 87, 110)
"""The keys of the table's `boards`, so that a stack for no Jetson need not read it."""
_SPELLING = re.compile(
    r"(?:jetpack|jp|(?P<l4t>(?:l4t|jetson linux)[ _-]*r?|r))?[ _-]*v?"
    r"(?P<number>\d{1,2}(?:\.\d{1,2}){0,2})(?:[+-]b\d+|\.x)?[ _-]*(?:ga|(?P<preview>dp))?",
    re.ASCII,
)


@dataclass(frozen=True)
class JetPack:
    version: str
    l4t: tuple[str, ...]
    sms: tuple[int, ...]
    cuda: str
    cudnn: str
    tensorrt: str
    sources: tuple[str, ...]
    without: tuple[str, ...] = ()
    driver: str | None = None
    cuda_up_to: str | None = None
    base: str | None = None

    @property
    def title(self) -> str:
        return f"JetPack {self.version}"

    @property
    def ubuntu(self) -> str:
        return str(table("jetpack")["systems"][major(self.l4t[0])]["ubuntu"])

    @property
    def python(self) -> str:
        """Its Ubuntu's, for which the wheels that people build for a Jetson are."""
        return str(table("jetpack")["systems"][major(self.l4t[0])]["python"])

    def has(self, key: str, version: str | None) -> bool:
        """Whether its TensorRT, CUDA or cuDNN may be that version. None asks for nothing."""
        own = getattr(self, key)
        return not version or within(version, own, own)

    def runs_cuda(self, cuda: str) -> bool:
        if takes_server_binaries(self.cuda):
            return major(cuda) == major(self.cuda)
        return within(cuda, self.cuda, self.cuda_up_to or self.cuda)

    def supports(self, sms: Iterable[int], board: str | None = None) -> bool:
        return set(sms) <= set(self.sms) and board not in self.without

    def has_driver(self, driver: str) -> bool:
        """Whether that is its driver's number, or its L4T's."""
        own = (*self.l4t, *filter(None, [self.driver]))
        return any(within(driver, one, one) for one in own)


@functools.cache
def jetpacks() -> tuple[JetPack, ...]:
    """List every release, oldest first."""
    found = []
    for row in table("jetpack")["jetpacks"]:
        shared: dict[str, Any] = {k: tuple(v) if type(v) is list else v for k, v in row.items()}
        for version, l4t in shared.pop("releases").items():
            found.append(JetPack(version, tuple(l4t), **shared))
    return tuple(found)


def jetson_sms(sms: Iterable[int]) -> tuple[int, ...]:
    """Those of some SMs that only Jetsons have."""
    return tuple(sorted(set(sms).intersection(_SMS)))


def board_title(sm: int) -> str:
    return str(table("jetpack")["boards"][sm])


def takes_server_binaries(cuda: str) -> bool:
    return not below(cuda, table("jetpack")["server_binaries"]["from"])


def named(text: str) -> list[JetPack]:
    """The releases that `6`, `6.2`, `JetPack 6.2.1` or an L4T such as `r36.4` may mean."""
    if not (found := _SPELLING.fullmatch(text.strip().lower())):
        return []
    number = found["number"]
    if found["l4t"] or major(number) > major(jetpacks()[-1].version) + 10:
        return [j for j in jetpacks() if any(starts(number, l4t) for l4t in j.l4t)]
    kind = [j for j in jetpacks() if j.version.endswith("DP") == bool(found["preview"])]
    exact = [j for j in kind if parts(number) in (parts(j.version), (*parts(j.version), 0))]
    return exact or [j for j in kind if starts(number, j.version)]


def of_base(reference: str) -> list[JetPack]:
    """The releases that one of NVIDIA's images is for, also where a mirror holds it."""
    name = reference.partition("@")[0].rpartition("/")[2]
    if not name.startswith("l4t-"):
        return []
    return [j for j in jetpacks() if j.base and j.base.endswith(f"/{name}")]


def l4t_archive(tensorrt: str, cuda: str) -> facts.VendorFile | None:
    """NVIDIA's archive of a TensorRT for JetPack 6, if there is one."""
    found = facts.tensorrt_archive(tensorrt, PLATFORM, cuda, jetson=True)
    return found if found and is_l4t_file(found.file) else None


def is_l4t_file(name: str) -> bool:
    return ".l4t." in name


def nearest(
    choices: Collection[JetPack], tensorrt: str | None, cuda: str | None, driver: str | None
) -> JetPack:
    """The release that has most of what is asked: then one with an image, and then the newest."""

    def likeness(j: JetPack) -> tuple[object, ...]:
        return (
            bool(driver and j.has_driver(driver)),
            j.has("cuda", cuda),
            j.has("cuda", cuda and series(cuda, 1)),
            j.has("tensorrt", tensorrt),
            j.has("tensorrt", tensorrt and series(tensorrt, 1)),
            bool(j.base),
            parts(j.l4t[0]),
        )

    return max(choices, key=likeness)


def archived_tensorrt(jetpack: JetPack) -> str:
    """The TensorRT with an archive for Arm that is nearest to a JetPack's own."""
    wishes = (series(jetpack.tensorrt, length) for length in (3, 2, 1))
    archives = (facts.tensorrt_archive(wish, PLATFORM, jetpack.cuda) for wish in wishes)
    return next(filter(None, archives)).version
