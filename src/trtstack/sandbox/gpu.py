"""This machine's NVIDIA driver, for handing to a sandbox."""

import re
import shutil
from pathlib import Path

from trtstack import process

_DRIVER_LIBRARY = re.compile(r"^\s*(lib(?:cuda|dxcore|nvidia-[\w-]+)\.so\S*) .*64.* => (\S+)", re.M)


def devices() -> list[Path]:
    """The GPUs' device files. WSL has one for all."""
    return [*Path("/dev").glob("nvidia*"), *Path("/dev").glob("dxg")]


def present() -> bool:
    return bool(devices() or shutil.which("nvidia-smi"))


def driver_libraries() -> dict[str, Path]:
    ldconfig = shutil.which("ldconfig") or "/sbin/ldconfig"
    if not Path(ldconfig).exists():
        return {}
    listed = process.run([ldconfig, "-p"], check=False).stdout
    return {name: Path(path) for name, path in reversed(_DRIVER_LIBRARY.findall(listed))}
