"""Pairs each target with what `diff` compares it to: another stack's, or its past in git."""

import logging
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from trtstack import process
from trtstack.errors import BadInput
from trtstack.fetch.git_remote import OWN_REPOSITORY
from trtstack.lock import formats, local_files, lockfiles, locking
from trtstack.lock.diff.changes import (
    Change,
    engine_rows,
    lock_changes,
    row_changes,
    setting_changes,
)
from trtstack.lock.model import Lock
from trtstack.manifest.load import stack_from_text
from trtstack.manifest.model import Stack, Target
from trtstack.manifest.workspace import find_manifest, shipped_root

log = logging.getLogger(__name__)

Pairs = Sequence[tuple[Stack, Target]]


@dataclass(frozen=True)
class Comparison:
    stack: str
    target: str
    against: str
    changes: list[Change]


def compare(pairs: Pairs, against: str, every_stack: bool, every_target: bool) -> list[Comparison]:
    """Compare each target with its like in another stack, or with itself at a git revision.

    A name that is both a stack and a git revision means the stack.
    """
    root = pairs[0][0].workspace
    named = re.fullmatch(r"(.+):([\w.-]+)", against)
    against, target = (named[1], named[2]) if named else (against, None)
    is_stack = (
        target or find_manifest(against, Path.cwd()) or find_manifest(against, shipped_root())
    )
    if not is_stack and (commit := _commit_of(against, root)):
        return list(_against_commit(pairs, against, commit, every_stack, every_target))
    try:
        other = lockfiles.load_as_locked(against)
    except BadInput as error:
        lead = "" if is_stack else f"`{against}` is no git revision of {root}, and "
        raise BadInput(lead + error.message, error.fix) from None
    return list(_against_target(pairs, other, target) if target else _against_stack(pairs, other))


def _against_target(pairs: Pairs, other: Stack, name: str) -> Iterator[Comparison]:
    """Compare targets with one that is named. Among several, that one itself is passed over."""
    if not (old := next((one for one in other.targets if one.name == name), None)):
        names = ", ".join(one.name for one in other.targets)
        raise BadInput(f"{other.name} has no target `{name}`", f"Name one of: {names}.")
    for stack, target in pairs:
        if len(pairs) == 1 or (stack.path, target.name) != (other.path, name):
            yield _compare_targets(stack, target, other, old)


def _compare_targets(stack: Stack, target: Target, other: Stack, old: Target) -> Comparison:
    changes = lock_changes(_on_disk(other, old), _on_disk(stack, target))
    split = sum(change.kind == "component" for change in changes)
    changes[split:split] = setting_changes(old, target)
    return Comparison(stack.name, target.name, f"{other.name} ({old.name})", changes)


def _against_stack(pairs: Pairs, other: Stack) -> Iterator[Comparison]:
    """Compare targets with those of another stack.

    Targets pair by name, then by platform. If none do, they pair with the other's first.
    """

    def like(target: Target) -> list[Target]:
        same_name = [t for t in other.targets if t.name == target.name]
        return same_name or [t for t in other.targets if t.platform == target.platform]

    any_alike = any(like(target) for _, target in pairs)
    for stack, target in pairs:
        fitting = like(target) if any_alike else other.targets
        if not fitting:
            log.info("%s has no target like %s of %s", other.name, target.name, stack.name)
            continue
        yield _compare_targets(stack, target, other, fitting[0])


def _against_commit(
    pairs: Pairs, revision: str, commit: str, every_stack: bool, every_target: bool
) -> Iterator[Comparison]:
    """Compare targets with their locks at a commit.

    Targets and stacks that have since been removed count too, if all were asked for.
    """
    root = pairs[0][0].workspace
    then = _locked_targets(commit, root)
    now = {(stack.name, target.name): _on_disk(stack, target) for stack, target in pairs}
    stacks, targets = {key[0] for key in now}, {key[1] for key in now}
    gone = [
        key
        for key in then
        if (every_stack or key[0] in stacks) and (every_target or key[1] in targets)
    ]
    for key in dict.fromkeys([*now, *gone]):
        old = _lock_at(commit, root, *key) if key in then else None
        changes = lock_changes(old, now.get(key))
        for stack, target in pairs:
            if (stack.name, target.name) == key:
                changes += _engine_changes(commit, stack, target, is_new=not old)
        yield Comparison(*key, revision, changes)


def _engine_changes(commit: str, stack: Stack, target: Target, is_new: bool) -> list[Change]:
    """How the manifest's engines and their models differ. Most of them are in no lock."""
    folder = stack.workspace
    shown = _git(
        stack.path.parent, "cat-file", "blob", f"{commit}:./{stack.path.name}", check=False
    )
    try:
        targets = [target] if shown.status else stack_from_text(shown.stdout, stack.path).targets
    except BadInput:  # Its parent, which is read as it is now, may have gone.
        targets = [target]

    def identify_now(path: Path) -> str:
        return _git(folder, "hash-object", "--", str(path), check=False).stdout.strip() or "missing"

    def identify_then(path: Path) -> str:
        """A model that git did not have is taken to be unchanged."""
        name = f"{commit}:./{Path(os.path.relpath(path, folder)).as_posix()}"
        done = _git(folder, "rev-parse", "--verify", name, check=False)
        return identify_now(path) if done.status else done.stdout.strip()

    then = [row for t in targets if t.name == target.name for row in engine_rows(t, identify_then)]
    return row_changes([] if is_new else then, engine_rows(target, identify_now))


def _on_disk(stack: Stack, target: Target) -> Lock:
    found = locking.state(stack, target)
    unfit = locking.unfit(stack, target, found)
    if not found.record:
        raise BadInput(f"{stack.name} ({target.name}) has no lock to compare", unfit.fix)
    if found.reasons:
        log.warning("%s. %s", unfit.message, unfit.fix)
    return local_files.make_portable(found.record.lock, target, stack.workspace)


def _commit_of(revision: str, folder: Path) -> str | None:
    """The commit of a revision, or None if `folder` is in no repository that has it."""
    name = f"{revision}^{{commit}}"
    done = _git(folder, "rev-parse", "--verify", "--end-of-options", name, check=False)
    return None if done.status else done.stdout.strip()


def _locked_targets(commit: str, root: Path) -> list[tuple[str, str]]:
    """Each stack and target that had a lock."""
    listing = _git(root, "ls-tree", "-r", "-z", "--name-only", commit, "--", "lockfiles").stdout
    found = []
    for path in map(Path, listing.split("\0")):
        stack, target = path.parent.name, path.name.removesuffix(".pins.yaml")
        if path == lockfiles.paths(Path(), stack, target)[0]:
            found.append((stack, target))
    return found


def _lock_at(commit: str, root: Path, stack: str, target: str) -> Lock:
    paths = lockfiles.paths(Path(), stack, target)
    names = [f"{commit[:12]}:./{path.as_posix()}" for path in paths]
    pins, conda = (_git(root, "cat-file", "blob", name).stdout.encode() for name in names)
    try:
        return formats.parse(pins, conda, Path(names[0]), Path(names[1])).lock
    except formats.Mismatched as error:
        if not error.record:
            raise
        return error.record.lock


def _git(folder: Path, *args: str, check: bool = True) -> process.Completed:
    return process.run(["git", "-C", folder, *args], env=OWN_REPOSITORY, check=check)
