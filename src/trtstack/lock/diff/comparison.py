"""Pairs each target with what `diff` compares it to: another stack's target, or its own past."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from trtstack.errors import BadInput
from trtstack.lock import local_files, locking
from trtstack.lock.diff import history
from trtstack.lock.diff.changes import Change, lock_changes, setting_changes
from trtstack.lock.lockfiles import load_as_locked
from trtstack.lock.model import Lock
from trtstack.manifest.model import Stack, Target
from trtstack.manifest.workspace import named, shipped_root

log = logging.getLogger(__name__)

Pairs = Sequence[tuple[Stack, Target]]


@dataclass(frozen=True)
class Comparison:
    stack: str
    target: str
    against: str
    changes: list[Change]


def compare(pairs: Pairs, against: str, every_stack: bool, every_target: bool) -> list[Comparison]:
    """A name that is both a stack and a git revision means the stack."""
    root = pairs[0][0].workspace
    is_stack = named(against, Path.cwd()) or named(against, shipped_root())
    if not is_stack and (commit := history.commit_of(against, root)):
        return list(_against_commit(pairs, against, commit, every_stack, every_target))
    try:
        other = load_as_locked(against)
    except BadInput as error:
        lead = "" if is_stack else f"`{against}` is no git revision of {root}, and "
        raise BadInput(lead + error.message, error.fix) from None
    return list(_against_stack(pairs, other))


def _against_stack(pairs: Pairs, other: Stack) -> Iterator[Comparison]:
    """Targets pair by name, then by platform. If none do, they pair with the other's first."""

    def like(target: Target) -> list[Target]:
        same_name = [t for t in other.targets if t.name == target.name]
        return same_name or [t for t in other.targets if t.platform == target.platform]

    any_alike = any(like(target) for _, target in pairs)
    for stack, target in pairs:
        fitting = like(target) if any_alike else other.targets
        if not fitting:
            log.info("%s has no target like %s of %s", other.name, target.name, stack.name)
            continue
        changes = lock_changes(_on_disk(other, fitting[0]), _on_disk(stack, target))
        split = sum(change.kind == "component" for change in changes)
        changes[split:split] = setting_changes(fitting[0], target)
        yield Comparison(stack.name, target.name, f"{other.name} ({fitting[0].name})", changes)


def _against_commit(
    pairs: Pairs, revision: str, commit: str, every_stack: bool, every_target: bool
) -> Iterator[Comparison]:
    """Targets and stacks that have since been removed count too, if all were asked for."""
    root = pairs[0][0].workspace
    then = history.locked_targets(commit, root)
    now = {(stack.name, target.name): _on_disk(stack, target) for stack, target in pairs}
    stacks, targets = {key[0] for key in now}, {key[1] for key in now}
    gone = [
        key
        for key in then
        if (every_stack or key[0] in stacks) and (every_target or key[1] in targets)
    ]
    for key in dict.fromkeys([*now, *gone]):
        old = history.lock_at(commit, root, *key) if key in then else None
        yield Comparison(*key, revision, lock_changes(old, now.get(key)))


def _on_disk(stack: Stack, target: Target) -> Lock:
    found = locking.state(stack, target)
    fix = f"Run `trtstack lock --stack {stack.name}`."
    if not found.record:
        raise BadInput(f"{stack.name} ({target.name}) has no lock to compare", fix)
    if found.reasons:
        log.warning(
            "the lock of %s (%s) is stale: %s. %s",
            stack.name,
            target.name,
            "; ".join(found.reasons),
            fix,
        )
    return local_files.portable(found.record.lock, stack.workspace)
