"""Which of a release's wheels pip would choose on a target."""

from collections.abc import Iterable

from packaging import tags
from packaging.utils import BuildTag, parse_wheel_filename

from trtstack.compat.versions import parts
from trtstack.platforms import PLATFORMS

_OLD_MANYLINUX = {17: "manylinux2014", 12: "manylinux2010", 5: "manylinux1"}


def best_wheel(files: Iterable[str], platform: str, python: str, glibc: str | None) -> str:
    rank = {tag: place for place, tag in enumerate(reversed(_tags(platform, python, glibc)))}

    def merit(file: str) -> tuple[int, BuildTag]:
        _, _, build, offered = parse_wheel_filename(file)
        return max(rank.get(tag, -1) for tag in offered), build

    return max(files, key=merit)


def fitting_wheels(
    files: Iterable[str], platform: str, python: str, glibc: str | None
) -> list[str]:
    usable = set(_tags(platform, python, glibc))
    return [file for file in files if usable & parse_wheel_filename(file)[3]]


def _tags(platform: str, python: str, glibc: str | None) -> list[tags.Tag]:
    """The target's tags, best first."""
    machine, platforms = PLATFORMS[platform].machine, ["win_amd64"]
    if glibc:
        minors = range(parts(glibc)[1], 4, -1)
        names = [name for m in minors for name in (f"manylinux_2_{m}", _OLD_MANYLINUX.get(m))]
        platforms = [f"{name}_{machine}" for name in (*names, "linux") if name]
    version = parts(python)[:2]
    cpython = f"cp{version[0]}{version[1]}"
    abi = f"{cpython}m" if version < (3, 8) else cpython
    return [
        *tags.cpython_tags(version, [abi], platforms),
        *tags.compatible_tags(version, cpython, platforms),
    ]
