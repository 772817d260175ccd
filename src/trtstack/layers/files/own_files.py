"""The `files` layer: the manifest's own files, its working folder, its user's account and CAs."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from trtstack.errors import BadInput
from trtstack.files import sha256_file
from trtstack.layers.conda import package_files
from trtstack.layers.entries import FILE, Entry, disk_entry, text_entry, tree_entries
from trtstack.layers.files.base_files import BaseFiles
from trtstack.layers.recipe import Part, Workbench
from trtstack.lock.model import Lock
from trtstack.lock.pins import CondaPackage
from trtstack.manifest.model import Target

HOME = "home/trtstack"
_FIRST_ID = 1000
CA_BUNDLE = "ssl/ca-bundle.crt"
_CA_FOLDER = "usr/local/share/ca-certificates/"
"""Where `files` puts the user's own certificates."""
# What tools leave beside sources differs from machine to machine.
_LITTER = {".git", "__pycache__", ".DS_Store", ".mypy_cache", ".pytest_cache", ".ruff_cache"}


def _destination(place: str) -> str:
    """A place in the image as a path in a layer."""
    place = place.replace("\\", "/")
    return posixpath.normpath("/" + (place[2:] if place[1:2] == ":" else place)).lstrip("/")


def adds_certificates(target: Target) -> bool:
    places = target.files.values()
    return any(f"{_destination(place)}/".startswith(_CA_FOLDER) for place in places)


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
    public = _public_certificates(lock)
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
        top = disk_entry(source.resolve(), path)
        inner = tree_entries(source.resolve(), path, _LITTER) if top.is_folder else ()
        for entry in (top, *inner):
            if isinstance(entry.content, Path) and not entry.content.is_file():
                raise BadInput(f"{entry.content} is not a regular file", "Leave it out of `files`.")
            if entry.path:
                yield entry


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
        entries.append(_bundle_entry(copied, workbench, base))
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


def _public_certificates(lock: Lock) -> list[CondaPackage]:
    return [package for package in lock.conda if package.name == "ca-certificates"][:1]


def _bundle_entry(copied: list[Entry], workbench: Workbench, base: BaseFiles) -> Entry:
    """One file of all the CAs that an image trusts: the base's, the lock's and the user's own."""
    bundle = [base.text("etc/ssl/certs/ca-certificates.crt").encode()]
    for package in _public_certificates(workbench.lock):
        public = package_files.read(
            workbench.package_file(package), re.compile("(Library/)?ssl/cacert.pem")
        )
        bundle += (entry.content for entry in public if isinstance(entry.content, bytes))
    for entry in copied:
        named = entry.path.startswith(_CA_FOLDER) and entry.path.endswith((".crt", ".pem", ".cer"))
        if named and isinstance(entry.content, Path):
            bundle.append(_pem(entry.content))
    return Entry(f"{workbench.target.system.top}/{CA_BUNDLE}", b"\n".join(bundle), mode=FILE)


def _pem(file: Path) -> bytes:
    """Read a certificate as PEM. Windows exports them as DER, or as PEM with a BOM."""
    import ssl  # noqa: PLC0415 (OpenSSL)

    content = file.read_bytes()
    if content.startswith(b"\x30\x82"):
        return ssl.DER_cert_to_PEM_cert(content).encode()
    if (start := content.find(b"-----BEGIN CERTIFICATE-----")) < 0:
        raise BadInput(f"{file} holds no certificate", "Save it in PEM or DER form.")
    return content[start:].replace(b"\r\n", b"\n")
