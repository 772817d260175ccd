"""Applies a manifest's patches to a copy of the source."""

import codecs
from collections.abc import Iterable
from pathlib import Path

from trtstack import process
from trtstack.errors import BadInput
from trtstack.fetch.git_remote import OWN_REPOSITORY


def read_patch(path: Path) -> bytes:
    """As git wrote it, whatever a shell or an editor then did to the file."""
    if not path.is_file():
        raise BadInput(f"the patch {path} is not a file", "Correct its path in `oss.patches`.")
    raw = path.read_bytes()
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", errors="replace").encode()
    raw = raw.removeprefix(codecs.BOM_UTF8)
    # A patch to a CRLF file has bare line feeds in its headers, and must stay as it is.
    if raw.count(b"\n") == raw.count(b"\r\n"):
        raw = raw.replace(b"\r\n", b"\n")
    return raw if raw.endswith(b"\n") else raw + b"\n"


def apply_patches(patches: Iterable[Path], source: Path) -> None:
    """`source` is a scratch folder's only child."""
    # Inside some repository, git would take paths from that one's top, and skip them in silence.
    env = OWN_REPOSITORY | {"GIT_CEILING_DIRECTORIES": str(source.resolve().parent)}
    copy = source.with_name("patch")
    for patch in patches:
        copy.write_bytes(read_patch(patch))
        git = ["git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn"]
        done = process.run([*git, "--ignore-whitespace", copy], cwd=source, env=env, check=False)
        if done.status:
            raise BadInput(
                f"the patch {patch} does not apply:\n{done.tail()}",
                "Make it again with `git diff` at the top of a checkout of the locked commit.",
            )
