"""The `files` layer: the manifest's own files, its working folder and its user's account."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from trtstack.errors import BadInput
from trtstack.files import sha256_file
from trtstack.layers.entries import Entry, disk_entry, text_entry
from trtstack.layers.files import certificates
from trtstack.layers.files.base_files import BaseFiles
from trtstack.layers.recipe import Part
from trtstack.layers.workbench import Workbench
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target

# What tools leave beside sources differs from machine to machine.
_LITTER = {".git", "__pycache__", ".DS_Store", ".mypy_cache", ".pytest_cache", ".ruff_cache"}


def _destination(place: str) -> str:
    """A place in the image as a path in a layer."""
    place = place.replace("\\", "/")
    return posixpath.normpath("/" + (place[2:] if place[1:2] == ":" else place)).lstrip("/")


def adds_certificates(target: Target) -> bool:
    places = target.files.values()
    return any(f"{_destination(place)}/".startswith(certificates.FOLDER) for place in places)


def holds(target: Target) -> tuple[str, ...]:
    """What the layer holds, for the Dockerfile. Empty if the target needs no such layer."""
    return (
        *sorted(target.files.values()),
        *([f"the account {target.user}"] if target.user and target.system.has_accounts else []),
        *([f"the folder {target.workdir}"] if target.workdir else []),
    )


def part(target: Target, lock: Lock) -> Part:
    """The layer's one part. This reads every file, since their contents are the inputs."""
    copied = list(_read_files(target))
    public = certificates.packages(lock)
    return Part(
        layer="files",
        holds=holds(target),
        inputs=(
            [(e.path, e.mode, e.link, _content_hash(e)) for e in copied],
            {
                "user": target.user,
                "workdir": target.workdir,
                "base": lock.base and lock.base.digest,
            },
            [package.sha256 for package in public],
        ),
        make=partial(_entries, copied),
        downloads=tuple(p.download for p in public if adds_certificates(target)),
    )


def _content_hash(entry: Entry) -> str | None:
    return sha256_file(entry.content) if isinstance(entry.content, Path) else None


def _read_files(target: Target) -> Iterator[Entry]:
    for source, place in target.files.items():
        if not source.exists():
            raise BadInput(
                f"`files` names {source}, which does not exist",
                "Relative paths start at the manifest's folder.",
            )
        path = _destination(place)
        if not source.is_dir() and (place.endswith(("/", "\\")) or not path):
            path = f"{path}/{source.name}".lstrip("/")
        yield from _tree(source.resolve(), path)


def _tree(source: Path, path: str) -> Iterator[Entry]:
    entry = disk_entry(source, path)
    if isinstance(entry.content, Path) and not source.is_file():
        raise BadInput(f"{source} is not a regular file", "Leave it out of `files`.")
    if path:
        yield entry
    if entry.is_folder:
        for child in sorted(source.iterdir()):
            if child.name not in _LITTER:
                yield from _tree(child, f"{path}/{child.name}".lstrip("/"))


def _entries(copied: list[Entry], workbench: Workbench, _folder: Path) -> Iterable[Entry]:
    target, base = workbench.target, BaseFiles(workbench.base)
    entries, owner = list(copied), (0, 0)
    ours = {HOME: Entry(HOME, mode=0o1777)}
    if target.user and target.system.has_accounts:
        tables, owner = _add_account(target.user, base)
        entries = [*tables, *entries]
    if target.workdir and (workdir := base.resolve(_destination(target.workdir))):
        entries.append(ours.setdefault(workdir, Entry(workdir, owner=owner)))
    if adds_certificates(target):
        entries.append(certificates.bundle_entry(copied, workbench, base))
    for entry in entries:
        parent, _, name = entry.path.rpartition("/")
        if entry.is_folder:
            folder = base.resolve(entry.path)
        else:
            folder = base.resolve(parent)
            yield replace(entry, path=f"{folder}/{name}".lstrip("/"))
        while folder:
            yield base.folder(folder) or ours.get(folder) or Entry(folder)
            folder = folder.rpartition("/")[0]


HOME = "home/trtstack"
_FIRST_ID = 1000


def _add_account(user: str, base: BaseFiles) -> tuple[list[Entry], tuple[int, int]]:
    """Add `user[:group]`, by name or number, to the base's tables. Returns them and its ids."""
    name, _, group = user.partition(":")
    groups, gid = _with_row(base.text("etc/group"), group or name, "")
    users, uid = _with_row(base.text("etc/passwd"), name, f"{gid}::/{HOME}:/bin/sh")
    return [text_entry("etc/group", groups), text_entry("etc/passwd", users)], (int(uid), int(gid))


def _with_row(table: str, name: str, rest: str) -> tuple[str, str]:
    rows = [line.split(":") for line in table.splitlines() if line.count(":") >= 3]
    for row in rows:
        if name in (row[0], row[2]):
            return table, row[2]
    if name.isdigit():
        name, number = f"user{name}", name
    else:
        used = {row[2] for row in rows}
        number = next(str(n) for n in range(_FIRST_ID, 60000) if str(n) not in used)
    lines = [*table.splitlines(), f"{name}:x:{number}:{rest}"]
    return "".join(f"{line}\n" for line in lines), number
