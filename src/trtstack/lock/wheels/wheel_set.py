"""Pins a provider's set of wheels straight from their indexes, with no resolver.

NVIDIA's wheels of TensorRT ask for any CUDA and cuDNN, and the stack has chosen those already.
"""

import logging
from collections.abc import Mapping

from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import InvalidVersion, Version

from trtstack.compat.tables import table
from trtstack.compat.versions import series, starts
from trtstack.errors import BadInput, Unreachable
from trtstack.lock.conda.specs import glibc_of
from trtstack.lock.model import Lock
from trtstack.lock.pins import Wheel
from trtstack.lock.wheels.wheel_tags import best_wheel, fitting_wheels
from trtstack.net import wheel_index
from trtstack.store.model import Download
from trtstack.store.store import Store
from trtstack.tensorrt.install import Provider

log = logging.getLogger(__name__)

_OTHER_RELEASE = "Choose another TensorRT or Python, or a base with a newer glibc."

Listing = Mapping[str, str | None]
"""Files' names, each with its sha256 where the index gives one."""


def lock_wheel_set(
    provider: Provider, versions: Mapping[str, str], earlier: Lock, store: Store
) -> tuple[Wheel, ...]:
    """Keep the earlier pins if they still fit, or else take the newest release that does."""
    target, asked = provider.target, provider.wanted.version
    if not (wanted := provider.wheel_set(versions.get("cuda"))):
        return ()
    if not (python := versions.get("python")):
        raise BadInput("TensorRT's wheels need Python", "Add `python` to the manifest.")
    machine = target.platform, python, glibc_of(target)

    def releases(listing: Listing) -> dict[Version, list[str]]:
        found: dict[Version, list[str]] = {}
        for file in fitting_wheels(filter(_version_of, listing), *machine):
            version = _version_of(file)
            if version and _may_mean(asked, version):
                found.setdefault(version, []).append(file)
        return found

    old = [wheel for wheel in earlier.wheels if wheel.name in wanted.projects]
    if len(old) == len(wanted.projects) and all(releases({wheel.file: None}) for wheel in old):
        return tuple(old)
    listings = {
        name: _list_files(name, index, asked, store) for name, index in wanted.projects.items()
    }
    offers = {name: releases(listing) for name, listing in listings.items()}
    first, *others = offers.values()
    bases = [{version.base_version for version in offer} for offer in others]
    complete = [version for version in first if all(version.base_version in b for b in bases)]
    if not complete:
        lack = f"TensorRT {asked} has no wheel for Python {series(python)} on {target.platform}"
        if wanted.optional:
            log.info("%s, so the image gets no bindings", lack)
            return ()
        name = next((name for name, offer in offers.items() if not offer), next(iter(offers)))
        raise BadInput(f"{lack}: {_describe_offer(name, listings[name])}", _OTHER_RELEASE)
    newest, pins = max(complete), []
    for name, offer in offers.items():
        alike = (version for version in offer if version.base_version == newest.base_version)
        version = newest if newest in offer else max(alike)
        file, index = best_wheel(offer[version], *machine), wanted.projects[name]
        unhashed = Download(file, None, project=name, index=index)
        sha256 = listings[name][file] or store.get(unhashed, fresh=True).sha256
        pins.append(Wheel(name, str(version), file, sha256, index))
    return tuple(pins)


def _version_of(file: str) -> Version | None:
    """The version of a wheel that is no pre-release, and None for any other file."""
    try:
        version = parse_wheel_filename(file)[1]
    except (InvalidWheelFilename, InvalidVersion):
        return None
    return None if version.is_prerelease else version


def _may_mean(asked: str, version: Version) -> bool:
    """Whether a wheel is of that release. Up to 10.7, its version has no build number."""
    return starts(asked, version.base_version) or starts(version.base_version, asked)


def _describe_offer(name: str, listing: Listing) -> str:
    newest = sorted(set(filter(None, map(_version_of, listing))))[-6:]
    return f"the newest wheels of {name} are {', '.join(map(str, newest)) or 'none'}"


def _list_files(name: str, index: str | None, asked: str, store: Store) -> Listing:
    """Ask the index, or else our table of what it was seen to have."""
    try:
        return wheel_index.file_hashes(store.network, name, index)
    except Unreachable as error:
        rows = table("tensorrt-wheels")["wheels"]
        named = ((row, *parse_wheel_filename(row["file"])[:2]) for row in rows)
        known = {r["file"]: r["sha256"] for r, n, v in named if n == name and _may_mean(asked, v)}
        if not known:
            raise
        log.warning("%s\nUsing trtstack's own short list of its wheels.", error.message)
        return known
