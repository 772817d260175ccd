"""Installs conda package files with rattler.

rattler is imported here alone: its modules import each other in a circle, which fails when two
threads enter it at different points.
"""

import asyncio
import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import rattler

from trtstack.errors import Failed
from trtstack.layers.conda import package_files


def install(
    files: Mapping[Path, str], platform: str, stage: Path, prefix: str, cache: Path
) -> None:
    """Install files, each with its sha256, with `prefix` written wherever one names its place."""
    records = [
        rattler.RepoDataRecord(
            _record(file, sha256), file.name, file.as_uri(), file.parent.as_uri()
        )
        for file, sha256 in files.items()
    ]

    async def work() -> None:
        await rattler.install(
            records,
            stage,
            cache_dir=cache,
            platform=rattler.Subdir(platform),
            alternative_target_prefix=prefix,
            execute_link_scripts=False,
            show_progress=False,
        )

    cache.mkdir(parents=True, exist_ok=True)
    try:
        asyncio.run(work())
    except Exception as error:  # rattler's errors share no base class
        raise Failed(
            f"could not install conda packages for {prefix}: {error}",
            "Check that the store's disk has room.",
        ) from error


def record(file: Path, sha256: str) -> dict[str, Any]:
    """What `install` would write to conda-meta, but for the list of files."""
    return {**json.loads(_record(file, sha256).to_json()), "fn": file.name}


def _record(file: Path, sha256: str) -> rattler.PackageRecord:
    """Read a package's record from its index. `from_package_archive` would hash it again."""
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        index = Path(folder, "index.json")
        index.write_bytes(package_files.info(file, index.name))
        try:
            return rattler.PackageRecord.from_index_json(index, file.stat().st_size, sha256)
        except Exception as error:
            raise package_files.invalid(file, error) from error
