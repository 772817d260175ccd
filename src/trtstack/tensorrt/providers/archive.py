"""TensorRT from NVIDIA's tar or zip: which archive to lock, and where its files go."""

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from trtstack.compat import facts, jetpacks
from trtstack.compat.facts import VendorFile
from trtstack.compat.versions import below, parts, starts
from trtstack.errors import BadInput
from trtstack.manifest.model import Target
from trtstack.platforms import Platform
from trtstack.tensorrt.install import Folders, Provider

log = logging.getLogger(__name__)

FOLDERS = Folders()
_TOP_FOLDERS = {"bin", "cmake", "data", "doc", "include", "lib", "python", "samples", "targets"}
_WHEEL = re.compile(r"python/(tensorrt\w*)-[^-/]+-cp(\d)(\d+)-[^/]+\.whl")
_NOTICE = re.compile(r"doc/[^/]+\.txt")
_CORE = {
    "elf": re.compile(r"lib/libnvinfer\w*\.so[.\d]*"),
    "pe": re.compile(r"(bin|lib)/nvinfer\w*\.dll"),
}
_OPTIONAL = {
    "static": re.compile(r"lib/[^/]+(\.a|_static\w*\.lib)"),
    "cross-platform": re.compile(r"lib/lib[^/]+_win[^/]*"),
}


class FromArchive(Provider):
    folders = FOLDERS

    def vendor_archive(self, cuda: str, locked: Iterable[str]) -> VendorFile | None:
        if self.wanted.url:
            return None
        platform, asked = self.target.platform, self.wanted.version
        fitting = (v for v in locked if cuda and facts.tensorrt_archive(v, platform, cuda))
        version = next((v for v in fitting if starts(asked, v)), asked)
        release = facts.tensorrt_release(version, "full", cuda, platform)
        cuda = cuda or (release.cuda_builds[0] if release else "")
        jetson = jetpacks.ORIN in self.target.gpu_archs
        found = facts.tensorrt_archive(version, platform, cuda, jetson)
        if not found and release and release.login and platform == "win-64":
            found = _login_zip(release, cuda)
        if not found:
            raise BadInput(
                f"no archive of TensorRT {version} for {platform}"
                f"{cuda and f' and CUDA {cuda}'} is in trtstack's tables",
                "Give its address or your copy's path, as `tensorrt: {version, url}`.",
            )
        return found

    def locked_version(self, shipped: Mapping[str, str]) -> str | None:
        return shipped.get("tensorrt")


def takes_jetson_archive(target: Target, version: str | None = None) -> bool:
    """Whether `gpu_archs` selects the archive for JetPack. `version` is the locked one."""
    wanted = target.tensorrt
    if not wanted or wanted.provider != "archive" or wanted.url:
        return False
    orin = target.platform == jetpacks.PLATFORM and jetpacks.ORIN in target.gpu_archs
    cuda = target.cuda.version if target.cuda else "12"
    return orin and bool(jetpacks.l4t_archive(version or wanted.version, cuda))


def _login_zip(release: facts.Release, cuda: str) -> VendorFile | None:
    """Name the zip of TensorRT 7 or 8 for Windows, which has no public address or hash."""
    builds = [build for build in release.cuda_builds if facts.same_runtime(build, cuda)]
    if not builds:
        return None
    build = next((b for b in reversed(builds) if not below(cuda, b)), builds[0])
    cudnn = f".cudnn{release.cudnn}" if below(release.version, "8.6") else ""
    file = f"TensorRT-{release.version}.Windows10.x86_64.cuda-{build}{cudnn}.zip"
    return VendorFile("tensorrt", release.version, file, None, login=True)


@dataclass
class Layout:
    """Sorts one archive's paths into real bin, lib, include, python and data folders."""

    file_name: str
    system: Platform
    python: str | None
    keep: Sequence[str]
    _pythons: set[tuple[int, int]] = field(default_factory=set)

    def check(self, placed: Iterable[str]) -> None:
        """Refuse an archive that lacks the library, or the bindings, once all of it is placed."""
        if not any(map(_CORE[self.system.binary_format].fullmatch, placed)):
            raise BadInput(
                f"{self.file_name} holds no TensorRT library for {self.system.name}",
                "Give `tensorrt` NVIDIA's tar or zip for this platform.",
            )
        if self.python and self._wanted not in self._pythons:
            self._explain_missing_wheel()

    @property
    def _wanted(self) -> tuple[int, ...]:
        return parts(self.python or "")[:2]

    def place(self, path: str) -> str | None:
        """Where a path of the archive goes under the prefix. None leaves it out."""
        names = path.split("/")
        if names[0] not in _TOP_FOLDERS:
            names = names[1:]
        # bin and lib may be links into targets/<triplet>, which links back to include.
        if names[:1] == ["targets"]:
            ours = names[1:] and names[1].startswith(self.system.machine)
            names = names[2:] if ours else []
        path = "/".join(names)
        return path if names and self._wants(path, names) else None

    def _wants(self, path: str, names: list[str]) -> bool:
        if wheel := _WHEEL.fullmatch(path):
            python = int(wheel[2]), int(wheel[3])
            if wheel[1] == "tensorrt":
                self._pythons.add(python)
            return python == self._wanted
        for kind, pattern in _OPTIONAL.items():
            if pattern.fullmatch(path):
                return kind in self.keep
        if names[0] == "lib":
            return names[1:2] != ["stubs"]
        if names[0] in ("bin", "cmake", "include"):
            return True
        return names[:2] == ["data", "mnist"] or bool(_NOTICE.fullmatch(path))

    def _explain_missing_wheel(self) -> None:
        if not self._pythons and self.system.binary_format == "pe":
            log.info("%s has no Python bindings; use trtexec or C++.", self.file_name)
            return
        offered = ", ".join(f"{major}.{minor}" for major, minor in sorted(self._pythons))
        raise BadInput(
            f"{self.file_name} has no tensorrt wheel for Python {'.'.join(map(str, self._wanted))}",
            f"Set `python` to one of {offered}." if offered else "Leave `python` out.",
        )


def is_bindings(path: str) -> bool:
    """Whether this is the wheel to install. Those of the lean runtimes stay in python/."""
    wheel = _WHEEL.search(path)
    return bool(wheel and wheel[1] == "tensorrt")


def is_for_compilers(path: str) -> bool:
    """Whether only a compiler reads this path under the prefix."""
    return bool(re.fullmatch(r"(include|cmake)(/.*)?|lib/[^/]+\.(a|lib)", path))
