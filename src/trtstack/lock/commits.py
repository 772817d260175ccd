"""Pins the git refs that source builds name."""

import re
from collections.abc import Sequence

from trtstack.compat import facts
from trtstack.errors import BadInput
from trtstack.lock import local_files
from trtstack.lock.pins import GitPin, is_upstream
from trtstack.manifest.model import Oss, Target


def commit_pins(target: Target, earlier: Sequence[GitPin]) -> tuple[GitPin, ...]:
    """Pin the remote repositories. An earlier pin outranks the tables, which may change."""
    old = {(pin.repo, pin.ref): pin.commit for pin in earlier}
    sources = [(b.name, b.repo, b.ref or "HEAD") for b in target.builds if b.repo]
    if target.oss and local_files.is_remote(target.oss.repo):
        sources.append(("oss", target.oss.repo, _oss_ref(target.oss, target)))
    return tuple(
        GitPin(name, repo, ref, old.get((repo, ref)) or _known_commit(repo, ref))
        for name, repo, ref in sorted(sources)
        if local_files.is_remote(repo)
    )


def _oss_ref(oss: Oss, target: Target) -> str:
    if oss.ref:
        return oss.ref
    if tag := target.tensorrt and facts.oss_tag_for(target.tensorrt.version):
        return tag.tag
    raise BadInput("no TensorRT-OSS tag is known for this stack's TensorRT", "Give `oss.ref`.")


def _known_commit(repo: str, ref: str) -> str | None:
    """The commit of a ref, if that needs no network.

    A fork may have moved a tag, so the tables speak only for NVIDIA's repository.
    """
    if re.fullmatch(r"[0-9a-fA-F]{40}", ref):
        return ref.lower()
    tag = facts.oss_tag(ref) if is_upstream(repo) else None
    return tag.commit if tag else None
