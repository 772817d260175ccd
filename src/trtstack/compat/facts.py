"""Typed look-ups over `data/`. A partial version means the newest one that it starts."""

import functools
import re
from dataclasses import dataclass
from typing import Any, Literal

from trtstack.compat.tables import Fact, fact, table
from trtstack.compat.versions import below, major, parts, series, starts, within

PRODUCTS = {"full": "TensorRT", "rtx": "TensorRT-RTX"}


@dataclass(frozen=True)
class Release:
    version: str
    flavor: str
    cuda_builds: tuple[str, ...]
    cuda_listed: tuple[str, ...]
    cudnn: str | None
    """The cuDNN that its libraries link to; None where cuDNN is optional."""
    oss_tag: str | None
    source: str
    wheels_only: bool = False

    @property
    def product(self) -> str:
        return product(self.flavor)

    @property
    def title(self) -> str:
        return f"{self.product} {self.version}"

    @property
    def login(self) -> bool:
        return bool(self.fact("login").value)

    def build_for(self, cuda: str) -> str | None:
        """The CUDA label of its build that loads with this CUDA."""
        return next((label for label in self.cuda_builds if same_runtime(label, cuda)), None)

    def fact(self, key: str) -> Fact:
        """Its row of a table of data/tensorrt.yaml, such as `python`, `sm` or `opset_max`."""
        return fact("tensorrt", key if self.flavor == "full" else f"rtx_{key}", self.version)


@dataclass(frozen=True)
class VendorFile:
    """One of NVIDIA's archives, or protobuf's. What is not known is None."""

    component: str
    version: str
    file: str
    url: str | None
    sha256: str | None = None
    size: int | None = None
    login: bool = False


@dataclass(frozen=True)
class OssTag:
    tag: str
    tensorrt: str
    commit: str
    cmake_min: str
    cmake_readme: str
    gpu_archs: Literal["honoured", "broken", "removed"]
    protobuf: str

    @property
    def source(self) -> str:
        return str(table("oss")["source"]).format(tag=self.tag)


def product(flavor: str) -> str:
    return PRODUCTS.get(flavor, PRODUCTS["full"])


@functools.cache
def releases(flavor: str = "full") -> tuple[Release, ...]:
    """List a product's releases, oldest first."""
    return tuple(
        Release(
            row["version"],
            flavor,
            tuple(row["cuda_builds"]),
            tuple(row.get("cuda_listed", row["cuda_builds"])),
            row.get("cudnn"),
            row.get("oss_tag"),
            row.get("source", ""),
            row.get("wheels_only", False),
        )
        for row in table("tensorrt")["releases"]
        if row.get("flavor", "full") == flavor
    )


@functools.cache
def tensorrt_release(
    version: str,
    flavor: str = "full",
    cuda: str | None = None,
    platform: str | None = None,
    wheels: bool = False,
) -> Release | None:
    """The newest release that `version` may mean, at best one built for `cuda` and `platform`.

    `wheels` prefers one that has wheels.
    """
    found = [release for release in releases(flavor) if starts(version, release.version)]
    if wheels:
        found = [release for release in found if release.fact("wheels").value] or found
    if cuda:
        found = [release for release in found if release.build_for(cuda)] or found
    if cuda and platform and len(found) > 1 and not wheels:
        found = [release for release in found if _archives(release, platform, cuda)] or found
    return found[-1] if found else None


def nearest_release(version: str, flavor: str = "full", wheels: bool = False) -> Release:
    """The release to offer for an unknown one: of its series if there is one, or else the next."""
    offered = [
        r for r in releases(flavor) if (r.fact("wheels").value if wheels else not r.wheels_only)
    ]
    offered = [r for r in offered if series(r.version) == series(version)] or offered
    return next((r for r in offered if below(version, r.version)), offered[-1])


@functools.cache
def tensorrt_archive(
    version: str, platform: str, cuda: str, jetson: bool = False
) -> VendorFile | None:
    """NVIDIA's archive for that CUDA's major. `jetson` prefers a JetPack 6 build."""
    release = tensorrt_release(version, "full", cuda, platform)
    if not release or not (rows := _archives(release, platform, cuda)):
        return None
    row = min(rows, key=lambda row: row.get("jetson", False) != jetson)
    file = row.get("file") or row["url"].rpartition("/")[2]
    known = {key: row.get(key) for key in ("url", "sha256", "size")}
    return VendorFile("tensorrt", release.version, file, login=release.login, **known)


def _archives(release: Release, platform: str, cuda: str) -> list[dict[str, Any]]:
    return [
        row
        for row in table("tensorrt-archives", release.version)["archives"] or ()
        if row["version"] == release.version
        and row["platform"] == platform
        and same_runtime(row["cuda"], cuda)
    ]


def same_runtime(built_for: str, cuda: str) -> bool:
    """Whether a library built for one CUDA loads with another. Before 11, each minor is its own."""
    return starts(series(cuda, 2 if major(cuda) < 11 else 1), built_for)


@functools.cache
def oss_tags() -> tuple[OssTag, ...]:
    return tuple(OssTag(**row) for row in table("oss")["tags"])


def oss_tag(ref: str) -> OssTag | None:
    """The tag of exactly this name or commit."""
    return next((tag for tag in oss_tags() if ref in (tag.tag, tag.commit)), None)


def oss_tag_for(tensorrt: str) -> OssTag | None:
    """The tag of a TensorRT release, or else the nearest of its series."""
    for prefix in (tensorrt, series(tensorrt, 3), series(tensorrt)):
        if found := [tag for tag in oss_tags() if starts(prefix, tag.tensorrt)]:
            return found[-1]
    return None


def oss_version(ref: str) -> str | None:
    """The TensorRT version that a tag, commit or branch (`release/10.13`) stands for."""
    for tag in oss_tags():
        if ref == tag.tag or (len(ref) >= 7 and tag.commit.startswith(ref)):
            return tag.tensorrt
    if ref in table("oss")["monthly"]:
        return str(table("oss")["monthly"][ref])
    found = re.fullmatch(
        r"(?:refs/\w+/|origin/)?(?:release/)?v?(1?\d\.\d+(?:\.\d+)*)(?:-\w+)?", ref
    )
    return found[1] if found and 5 <= major(found[1]) < 19 else None


def protobuf(version: str) -> VendorFile:
    """The source archive that TensorRT-OSS's parser builds."""
    url = table("oss")["protobuf_url"].format(version=version)
    hashes = {row["version"]: row["sha256"] for row in table("oss")["protobuf"]}
    return VendorFile("protobuf", version, url.rpartition("/")[2], url, hashes.get(version))


def toolkits() -> list[str]:
    """Every CUDA major.minor, oldest first."""
    return list(table("cuda")["toolkits"])


@functools.cache
def cuda_toolkit(version: str) -> str | None:
    """The known toolkit that a version means: `12.9` for `12`, `12.9` and `12.9.1`."""
    return next((known for known in reversed(toolkits()) if starts(series(version), known)), None)


def cuda_fact(key: str, cuda: str) -> Fact:
    """A row of data/cuda.yaml: `sms`, `gcc` and `msvc` (first and last accepted), or `glibc`."""
    return fact("cuda", key, cuda_toolkit(cuda) or cuda)


def newest_sm() -> int:
    return int(max(cuda_fact("sms", toolkits()[-1]).value))


def cuda_redists(version: str, platform: str) -> tuple[VendorFile, ...]:
    """The components of one toolkit, such as `cuda_cudart` and `libcublas`; empty if unknown."""
    rows = [r for r in _redists("cuda", platform) if starts(version, r["cuda"])]
    newest = max((row["cuda"] for row in rows), key=parts, default=None)
    return tuple(_redist("cuda", row) for row in rows if row["cuda"] == newest)


def cudnn_redist(version: str, platform: str, cuda: str) -> VendorFile | None:
    rows = [
        row
        for row in _redists("cudnn", platform)
        if starts(version, row["version"]) and major(row["cuda"]) == major(cuda)
    ]
    return _redist("cudnn", max(rows, key=lambda row: parts(row["version"]))) if rows else None


def _redists(kind: str, platform: str) -> list[dict[str, str]]:
    return [row for row in table("redists")[kind] if row["platform"] == platform]


def _redist(kind: str, row: dict[str, str]) -> VendorFile:
    url = table("redists")[f"{kind}_base"] + row["path"]
    file = url.rpartition("/")[2]
    return VendorFile(row["component"], row["version"], file, url, row["sha256"], int(row["size"]))


def cudnn_needs_zlibwapi(version: str) -> bool:
    """Whether it loads zlibwapi.dll. It may not from 8.9.4, but that is certain only from 9.2."""
    return within(version, "8.3", "9.1") and version != "9"


def visual_studio(toolset: str) -> str | None:
    """The year of the Visual Studio that brought a toolset."""
    years = table("cuda")["visual_studio"]
    fitting = [row["year"] for row in years if not below(toolset, row["toolsets"][0])]
    return fitting[-1] if fitting else None


def msvc_toolset(msvc: str | None, cuda: str | None) -> str | None:
    """A toolset such as `14.39`, for a manifest's `toolchain.msvc`; None for an unknown year.

    A year means its newest toolset that this CUDA accepts, or its newest if CUDA accepts none. No
    `msvc` means Visual Studio 2022, or the newest before it that CUDA accepts.
    """
    if msvc and "." in msvc:
        return msvc
    accepted = cuda_fact("msvc", cuda).value if cuda else None
    limit = accepted[1] if accepted else "14.99"
    years = {row["year"]: row["toolsets"] for row in table("cuda")["visual_studio"]}
    year = msvc or min("2022", visual_studio(limit) or "2022")
    if year not in years:
        return None
    first, newest = years[year]
    return str(newest if below(limit, first) else min(newest, limit, key=parts))


@functools.cache
def drivers(cuda: str, os: str) -> tuple[Fact, Fact]:
    """The oldest driver on which this CUDA runs at all, and the one that it was released with."""
    cuda = cuda if "." in cuda else cuda_toolkit(cuda) or cuda

    def first(rows: str, *prefixes: str) -> Fact:
        found = (r for p in prefixes for r in table("cuda")[rows] if starts(p, r["cuda"]))
        row: dict[str, str] = next(found, {})
        return Fact(row.get(os), row.get("source", ""))

    own, floor = first("drivers", cuda, series(cuda)), first("driver_floors", series(cuda, 1))
    if own.value and (not floor.value or below(own.value, floor.value)):
        floor = first("drivers", series(cuda))
    return floor, own


def base_glibc(reference: str) -> Fact:
    """The glibc that a base's name tells of. Its value is None where the name tells nothing."""
    name = reference.partition("@")[0].lower()
    for row in table("bases")["glibc"]:
        if re.search(row["pattern"], name):
            return Fact(row["value"], row.get("source", ""))
    return Fact(None)
