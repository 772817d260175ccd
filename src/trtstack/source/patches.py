"""Applies a manifest's patches to a copy of the source."""

from collections.abc import Iterable
from pathlib import Path

from trtstack import process
from trtstack.errors import BadInput
from trtstack.fetch.git_remote import OWN_REPOSITORY
from trtstack.files import decode_text


def read_patch(path: Path) -> bytes:
    """Read a patch as git wrote it, whatever a shell or an editor then did to the file."""
    if not path.is_file():
        raise BadInput(f"the patch {path} is not a file", "Correct its path in `oss.patches`.")
    try:  # A patch to a file in a legacy code page keeps those bytes.
        raw = decode_text(path.read_bytes(), "surrogateescape").encode(errors="surrogateescape")
    except UnicodeError:
        raise BadInput(f"the patch {path} is not whole text", "Save it again, as UTF-8.") from None
    # A patch to a CRLF file has bare line feeds in its headers, and must stay as it is.
    if raw.count(b"\n") == raw.count(b"\r\n"):
        raw = raw.replace(b"\r\n", b"\n")
    return raw if raw.endswith(b"\n") else raw + b"\n"


def apply_patches(patches: Iterable[Path], source: Path) -> None:
    """Apply each patch to `source`, which is a scratch folder's only child."""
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
