"""The programs that trtstack runs and that are not Python, from the packages in programs.json."""

import json
import shutil
from pathlib import Path

from trtstack import platforms
from trtstack.errors import Failed
from trtstack.files import input_key, remove_tree
from trtstack.net.urls import CONDA_ALIAS
from trtstack.store.model import Download
from trtstack.store.store import Store

LOCK = Path(__file__).with_name("programs.json")
# The lock also has crane, whose `registry serve` is the tests' registry.
_FOR_BUILDS = ("micromamba", "bwrap")


def downloads(*names: str) -> list[Download]:
    """This machine's packages for these programs, or for all that a build may run."""
    host = platforms.host()
    locked = json.loads(LOCK.read_bytes())["platforms"][host.name]
    if not platforms.runs_here(host):
        return []
    packages = {
        path: sha256
        for program, files in locked.items()
        if program in (names or _FOR_BUILDS)
        for path, sha256 in files.items()
    }
    return [
        Download(path.rpartition("/")[2], sha256, url=f"{CONDA_ALIAS}/{path}")
        for path, sha256 in packages.items()
    ]


def install(store: Store, name: str) -> Path:
    packages = downloads(name)
    if not packages:
        return _from_path(name)
    key = input_key("program", [package.sha256 for package in packages])
    home = store.folder("programs", f"{name}-{key[:12]}")
    prefix, listing = home / "prefix", home / "files.json"
    with store.disk.locked(f"program-{name}"):
        if not listing.exists() or listing.read_bytes() != _listing(prefix):
            remove_tree(prefix)
            _unpack(store, packages, prefix)
            listing.write_bytes(_listing(prefix))
    host = platforms.host()
    return prefix / host.native_programs / f"{name}{host.program_suffix}"


def _from_path(name: str) -> Path:
    if found := shutil.which(name):
        return Path(found)
    raise Failed(
        f"{name} is needed, and trtstack has no locked package of it for this machine",
        f"Install {name} and put it on PATH.",
    )


def _listing(prefix: Path) -> bytes:
    """List the files' sizes and times, which change when one is damaged or lost."""
    stats = {path.relative_to(prefix).as_posix(): path.lstat() for path in prefix.rglob("*")}
    files = {
        name: (s.st_size, s.st_mtime_ns) for name, s in stats.items() if (prefix / name).is_file()
    }
    return json.dumps(files, sort_keys=True).encode()


def _unpack(store: Store, packages: list[Download], prefix: Path) -> None:
    """Install by unpacking: these programs find their libraries relative to themselves."""
    from conda_package_streaming import extract, package_streaming  # noqa: PLC0415 (zstd)

    with store.scratch() as scratch:
        draft = scratch / "prefix"
        for package, blob in zip(packages, store.fetch(packages), strict=True):
            with blob.path.open("rb") as stream:
                extract.extract_stream(
                    package_streaming.stream_conda_component(package.file, stream, "pkg"),
                    draft,
                )
        for unused in ("info", "include", "share"):
            remove_tree(draft / unused)
        draft.rename(prefix)
