"""Pins whose hash, commit or digest is not known yet, and finding it."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

from trtstack.errors import Unreachable
from trtstack.lock.model import ArchivePin, BasePin, GitPin, Lock

if TYPE_CHECKING:
    from trtstack.store.store import Store

log = logging.getLogger(__name__)

Pin = ArchivePin | GitPin | BasePin
_PARALLEL = 8


def pending_pins(lock: Lock) -> list[Pin]:
    pins: list[Pin] = [pin for pin in lock.archives if not pin.sha256]
    pins += [pin for pin in lock.commits if not pin.commit]
    return pins + ([lock.base] if lock.base and not lock.base.digest else [])


def describe(pin: Pin) -> str:
    if isinstance(pin, ArchivePin):
        return pin.file
    return f"{pin.repo} at {pin.ref}" if isinstance(pin, GitPin) else pin.reference


def require_sources(lock: Lock, store: "Store") -> None:
    """Resolving a pin may download gigabytes, so first name all that could not be had."""
    from trtstack.fetch.preflight import require_reachable
    from trtstack.lock.git_and_base import is_upstream

    # Whether a fork's build needs protobuf is known only once its source is here.
    upstream = any(is_upstream(pin.repo) for pin in lock.commits)
    archives = [pin for pin in lock.archives if pin.kind != "source" or upstream]
    require_reachable(
        store,
        [pin.download for pins in (archives, lock.conda, lock.wheels) for pin in pins],
        commits=[(pin.repo, pin.commit) for pin in lock.commits],
        base=(lock.base.reference, lock.base.digest) if lock.base else None,
    )


def resolve_pending(
    lock: Lock, store: "Store", fresh: bool = False
) -> tuple[Lock, list[Unreachable]]:
    """The lock with every pin that could be resolved, and why the others could not."""
    from trtstack.pool import Pool

    def attempt(pin: Pin) -> str | Unreachable:
        try:
            return _look_up(pin, store, fresh)
        except Unreachable as error:
            return error

    pins = pending_pins(lock)
    results = dict(zip(pins, Pool(_PARALLEL).map(attempt, pins), strict=True))
    found = {pin: value for pin, value in results.items() if isinstance(value, str)}
    for pin, value in found.items():
        log.info("pinned %s to %s", describe(pin), value)
    lock = replace(
        lock,
        archives=tuple(replace(pin, sha256=found.get(pin, pin.sha256)) for pin in lock.archives),
        commits=tuple(replace(pin, commit=found.get(pin, pin.commit)) for pin in lock.commits),
        base=lock.base and replace(lock.base, digest=found.get(lock.base, lock.base.digest)),
    )
    return lock, [value for value in results.values() if isinstance(value, Unreachable)]


def with_earlier(lock: Lock, earlier: Lock) -> Lock:
    """An update that cannot reach a source keeps that source's earlier pin."""
    hashes = {(pin.url, pin.file): pin.sha256 for pin in earlier.archives}
    commits = {(pin.repo, pin.ref): pin.commit for pin in earlier.commits}
    base = lock.base
    if base and not base.digest and earlier.base and earlier.base.reference == base.reference:
        base = earlier.base
    return replace(
        lock,
        archives=tuple(
            replace(p, sha256=p.sha256 or hashes.get((p.url, p.file))) for p in lock.archives
        ),
        commits=tuple(
            replace(p, commit=p.commit or commits.get((p.repo, p.ref))) for p in lock.commits
        ),
        base=base,
    )


def _look_up(pin: Pin, store: "Store", fresh: bool) -> str:
    from trtstack.fetch import git
    from trtstack.registry import base_images

    if isinstance(pin, ArchivePin):
        return store.get(pin.download, fresh=fresh).sha256
    if isinstance(pin, GitPin):
        return git.resolve(store, pin.repo, pin.ref)
    return base_images.resolve(store, pin.reference)
