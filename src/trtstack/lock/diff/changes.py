"""What differs between two locks, or between the settings of two targets."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from trtstack.lock.formats import PENDING
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target

_SETTINGS = {
    "role",
    "gpu_archs",
    "oss",
    "builds",
    "files",
    "env",
    "user",
    "workdir",
    "entrypoint",
    "cmd",
}
_SHORT = 12

Items = Mapping[tuple[str, str], tuple[str, ...]]
"""(kind, name) -> its version, and then finer details that are shown only where they differ."""


@dataclass(frozen=True)
class Change:
    kind: str
    name: str
    old: str | None
    new: str | None


def lock_changes(old: Lock | None, new: Lock | None) -> list[Change]:
    """Components first, then the base, archives, commits and packages."""
    return _changes(dict(_pins(old)) if old else {}, dict(_pins(new)) if new else {})


def setting_changes(old: Target, new: Target) -> list[Change]:
    """What two manifests say differently that no lock shows."""
    return _changes(dict(_settings(old)), dict(_settings(new)))


def _changes(old: Items, new: Items) -> list[Change]:
    kinds = ["component", "setting", "base", "archive", "commit", "conda", "wheel", "sdist"]
    changes = []
    for key in sorted({*old, *new}, key=lambda key: (kinds.index(key[0]), key[1])):
        was, now = old.get(key), new.get(key)
        if was != now:
            changes.append(Change(*key, _told(was, now), _told(now, was)))
    return changes


def _told(item: tuple[str, ...] | None, other: tuple[str, ...] | None) -> str | None:
    """The version, and if that is the same, the first detail that is not."""
    if item is None or other is None or item[0] != other[0]:
        return item[0] if item else None
    detail = next(mine for mine, theirs in zip_longest(item, other) if mine != theirs)
    return f"{item[0]} ({detail})"


def _short(value: str | None) -> str:
    return value.removeprefix("sha256:")[:_SHORT] if value else PENDING


def _use(build_only: bool) -> str:
    return "build only" if build_only else "shipped"


def _pins(lock: Lock) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
    yield ("component", "platform"), (lock.platform,)
    for name, version in lock.versions.items():
        yield ("component", name), (version,)
    base = (lock.base.reference, _short(lock.base.digest)) if lock.base else ("scratch",)
    yield ("base", "image"), base
    for pin in lock.archives:
        details = pin.file, _short(pin.sha256), pin.url or "no address", _use(pin.build_only)
        yield ("archive", pin.name), (pin.version or pin.file, *details)
    for git in lock.commits:
        yield ("commit", git.name), (git.ref, _short(git.commit), git.repo)
    for package in lock.conda:
        name = package.name + (
            f" ({package.platform})" if package.platform != lock.platform else ""
        )
        details = package.build, _short(package.sha256), _use(package.build_only), package.url
        yield ("conda", name), (package.version, *details)
    wheels = [("wheel", wheel.name, wheel) for wheel in lock.wheels]
    for sdist in lock.sdists:
        wheels += [("sdist", sdist.source.name, sdist.source)]
        wheels += [
            ("wheel", f"{w.name} (builds {sdist.source.name})", w) for w in sdist.build_requires
        ]
    for kind, name, wheel in wheels:
        yield (
            (kind, name),
            (wheel.version, wheel.file, _short(wheel.sha256), wheel.index or "default index"),
        )


def _settings(target: Target) -> Iterator[tuple[tuple[str, str], tuple[str, ...]]]:
    values = target.model_dump(include=_SETTINGS, exclude_none=True)
    values["files"] = {place: source.name for source, place in target.files.items()}
    values["builds"] = {build["name"]: build for build in values["builds"]}
    for key, value in values.items():
        rows = (
            {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
        )
        for name, item in rows.items():
            if item or item == "":
                text = (
                    item
                    if isinstance(item, str)
                    else json.dumps(item, default=_file_name, ensure_ascii=False)
                )
                yield ("setting", name), (text,)


def _file_name(path: Path) -> str:
    return path.name
