"""A workspace's locks as they were at a git revision."""

from pathlib import Path

from trtstack import process
from trtstack.fetch.git_remote import OWN_REPOSITORY
from trtstack.lock import formats, lockfiles
from trtstack.lock.model import Lock


def commit_of(revision: str, folder: Path) -> str | None:
    """None if `folder` is in no repository, or that has no such revision."""
    done = _git(
        folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}", check=False
    )
    return None if done.status else done.stdout.strip()


def locked_targets(commit: str, root: Path) -> list[tuple[str, str]]:
    """Each stack and target that had a lock."""
    listing = _git(root, "ls-tree", "-r", "-z", "--name-only", commit, "--", "lockfiles").stdout
    found = []
    for path in map(Path, listing.split("\0")):
        stack, target = path.parent.name, path.name.removesuffix(".pins.yaml")
        if path == lockfiles.paths(Path(), stack, target)[0]:
            found.append((stack, target))
    return found


def lock_at(commit: str, root: Path, stack: str, target: str) -> Lock:
    names = [
        f"{commit[:12]}:./{path.as_posix()}" for path in lockfiles.paths(Path(), stack, target)
    ]
    pins, conda = (_git(root, "cat-file", "blob", name).stdout.encode() for name in names)
    try:
        return formats.parse(pins, conda, Path(names[0]), Path(names[1])).lock
    except formats.Mismatched as error:
        if not error.record:
            raise
        return error.record.lock


def _git(folder: Path, *args: str, check: bool = True) -> process.Completed:
    return process.run(["git", "-C", folder, *args], env=OWN_REPOSITORY, check=check)
