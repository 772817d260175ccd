"""Lock the programs that trtstack runs: `python scripts/lock_programs.py`."""

import asyncio
import json

from rattler import GenericVirtualPackage, PackageName, Version, solve
from rattler.exceptions import SolverError
from rattler.package.build_string import BuildString

from trtstack.fetch.programs import LOCK
from trtstack.files import write_file
from trtstack.platforms import PLATFORMS

CHANNEL = "conda-forge"
PACKAGES = {"micromamba": "micromamba", "crane": "crane", "bwrap": "bubblewrap"}
OLDEST_SYSTEM = {
    "linux": {"__glibc": "2.17", "__linux": "3.10", "__unix": "0"},
    "windows": {"__win": "10"},
}


async def lock(platform):
    system = [
        GenericVirtualPackage(PackageName(name), Version(version), BuildString("0"))
        for name, version in OLDEST_SYSTEM[platform.os].items()
    ]
    programs = {}
    for program, package in PACKAGES.items():
        try:
            records = await solve(
                [CHANNEL], [package], platforms=[platform.name, "noarch"], virtual_packages=system
            )
        except SolverError:
            print(f"{platform.name} has no {package}")
            continue
        programs[program] = {f"{CHANNEL}/{r.subdir}/{r.file_name}": r.sha256.hex() for r in records}
    return programs


if __name__ == "__main__":
    platforms = {name: asyncio.run(lock(platform)) for name, platform in PLATFORMS.items()}
    write_file(LOCK, json.dumps({"platforms": platforms}, indent=2, sort_keys=True) + "\n")
