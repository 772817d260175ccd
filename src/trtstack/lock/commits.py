"""Pins the git refs that source builds name."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from trtstack.compat import facts
from trtstack.compat.versions import series
from trtstack.errors import BadInput
from trtstack.lock import local_files
from trtstack.lock.pins import GitPin, is_upstream
from trtstack.manifest.model import Oss, Target
from trtstack.tensorrt.providers import provider_of

_HEADERS = "tensorrt"  # A name that no build may have.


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


def headers_pins(
    target: Target, versions: Mapping[str, str], earlier: Sequence[GitPin]
) -> tuple[GitPin, ...]:
    """Pin TensorRT-OSS at the locked release for its headers, unless `oss` has that source."""
    if not _needs_headers(target) or target.oss:
        return ()
    repo, tag = Oss().repo, facts.oss_tag_for(versions["tensorrt"])
    ref = tag.tag if tag else f"release/{series(versions['tensorrt'])}"
    old = next((pin.commit for pin in earlier if (pin.repo, pin.ref) == (repo, ref)), None)
    return (GitPin(_HEADERS, repo, ref, old or _known_commit(repo, ref)),)


def headers_origin(target: Target, pins: Sequence[GitPin]) -> GitPin | Path | None:
    """Where TensorRT's headers come from, if its provider has none and the stack needs them."""
    if not _needs_headers(target):
        return None
    local = Path(target.oss.repo) if target.oss else None
    return next((pin for pin in pins if pin.name in (_HEADERS, "oss")), local)


def _needs_headers(target: Target) -> bool:
    provider = provider_of(target)
    return bool(provider and provider.lacks_headers) and (target.role == "devel" or target.compiles)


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
