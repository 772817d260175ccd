"""Everything that differs by platform, as one value per platform."""

import platform
import sys
from dataclasses import dataclass, replace
from typing import Literal

PlatformName = Literal["linux-64", "linux-aarch64", "win-64"]


@dataclass(frozen=True)
class Platform:
    """An operating system on a processor. Code asks for the trait that it needs, not for `os`."""

    name: PlatformName
    os: Literal["linux", "windows"]  # as OCI and the tables of facts spell it
    architecture: str  # as OCI spells it
    machine: str  # as compilers and wheels spell it
    cuda_target: str  # as NVIDIA's `targets` folders spell it
    cuda_redist: str  # as NVIDIA's indexes of archives spell it

    # Paths
    root: str  # <root>, as programs in the image see it
    top: str  # <root>, as a path in a layer
    separator: str
    path_separator: str
    has_links: bool  # Without them, a link becomes a copy.
    ignores_case: bool

    # Programs and libraries
    shell: str
    activation: str  # the script in an export that sets its variables
    binary_format: Literal["elf", "pe"]
    program_suffix: str
    library_variable: str
    library_links: tuple[str, ...]  # folders under <root> that gather links to libraries
    has_glibc: bool
    compiler: Literal["gcc", "msvc"]
    runtime_packages: tuple[str, ...]  # conda's, of the C and C++ runtimes

    # Images
    default_base: str
    has_accounts: bool  # in /etc/passwd, with a home folder
    built_by_docker: bool
    """Only Docker writes its images. It pulls the base, and compiles through a script of ours."""

    # Relative to the conda prefix
    python: str
    scripts: str
    script_kind: Literal["posix", "win-amd64"]  # as `installer` spells it
    site_packages_pattern: str
    conda_programs: tuple[str, ...]
    native_programs: str  # where a package that is not Python puts its programs

    @property
    def libraries_on_path(self) -> bool:
        """Whether libraries are found as programs are, so that vendors put them in `bin`."""
        return self.library_variable == "PATH"

    def site_packages(self, python_version: str) -> str:
        return self.site_packages_pattern.format(".".join(python_version.split(".")[:2]))

    def path(self, relative: str, root: str | None = None) -> str:
        """A forward-slashed path under <root>, or under `root`, as programs there spell it."""
        return self.separator.join([root or self.root, *filter(None, relative.split("/"))])


LINUX_64 = Platform(
    name="linux-64",
    os="linux",
    architecture="amd64",
    machine="x86_64",
    cuda_target="x86_64-linux",
    cuda_redist="linux-x86_64",
    root="/opt/trtstack",
    top="opt/trtstack",
    separator="/",
    path_separator=":",
    has_links=True,
    ignores_case=False,
    shell="bash",
    activation="activate.sh",
    binary_format="elf",
    program_suffix="",
    library_variable="LD_LIBRARY_PATH",
    library_links=("lib",),
    has_glibc=True,
    compiler="gcc",
    runtime_packages=("libgcc", "libstdcxx"),
    default_base="scratch",
    has_accounts=True,
    built_by_docker=False,
    python="bin/python",
    scripts="bin",
    script_kind="posix",
    site_packages_pattern="lib/python{}/site-packages",
    conda_programs=("bin",),
    native_programs="bin",
)
LINUX_AARCH64 = replace(
    LINUX_64,
    name="linux-aarch64",
    architecture="arm64",
    machine="aarch64",
    cuda_target="sbsa-linux",
    cuda_redist="linux-sbsa",
)
WIN_64 = Platform(
    name="win-64",
    os="windows",
    architecture="amd64",
    machine="x86_64",
    cuda_target="x64",
    cuda_redist="windows-x86_64",
    root="C:\\trtstack",
    top="trtstack",
    separator="\\",
    path_separator=";",
    has_links=False,
    ignores_case=True,
    shell="cmd",
    activation="activate.bat",
    binary_format="pe",
    program_suffix=".exe",
    library_variable="PATH",
    library_links=(),
    has_glibc=False,
    compiler="msvc",
    runtime_packages=("vc14_runtime", "ucrt"),
    default_base="mcr.microsoft.com/windows/servercore:ltsc2022",
    has_accounts=False,
    built_by_docker=True,
    python="python.exe",
    scripts="Scripts",
    script_kind="win-amd64",
    site_packages_pattern="Lib/site-packages",
    conda_programs=("", "Library/bin", "Scripts"),
    native_programs="Library/bin",
)
PLATFORMS: dict[str, Platform] = {p.name: p for p in (LINUX_64, LINUX_AARCH64, WIN_64)}


def host() -> Platform:
    """The platform whose targets this machine builds by default. On macOS, that is Docker's."""
    if sys.platform == "win32":
        return WIN_64
    return LINUX_AARCH64 if platform.machine() in ("aarch64", "arm64") else LINUX_64


def runs_here(target: Platform) -> bool:
    """Whether this machine runs that platform's programs with no container or emulator."""
    return sys.platform != "darwin" and target == host()
