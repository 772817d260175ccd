"""What an image is made from, as a CycloneDX document. It names no time and no path of the host."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

from trtstack.image.plan import ImagePlan
from trtstack.lock.model import ArchivePin, BasePin, CondaPackage, GitPin, Wheel
from trtstack.net import urls


@dataclass(frozen=True)
class Input:
    """One locked thing."""

    name: str
    version: str | None
    purl: str
    digest: dict[str, str] = field(default_factory=dict)
    """By in-toto's names for algorithms."""
    ships: bool = True


def inputs(plan: ImagePlan) -> list[Input]:
    """Each once. What both ships and serves a build counts as shipped."""
    found = sorted(_inputs(plan), key=lambda one: (one.purl, one.ships))
    return list({one.purl: one for one in found}.values())


def _inputs(plan: ImagePlan) -> Iterator[Input]:
    lock = plan.lock
    # A scratch root takes its glibc from the compilers' sysroot.
    glibc = None if lock.base else (f"sysroot_{lock.platform}", lock.platform)
    for package in lock.conda:
        yield _conda(package, not package.build_only or (package.name, package.platform) == glibc)
    yield from map(_wheel, lock.wheels)
    for sdist in lock.sdists:
        yield from map(_wheel, (sdist.source, *sdist.build_requires))
    yield from map(_archive, lock.archives)
    yield from map(_commit, lock.commits)
    pinned = {pin.name for pin in lock.commits}
    for build in plan.builds:
        if build.name not in pinned:
            yield Input(build.name, None, _purl("generic", build.name, None))
    if lock.base:
        yield _base(lock.base)


def _purl(kind: str, name: str, version: str | None, **qualifiers: str | None) -> str:
    given = sorted((key, value) for key, value in qualifiers.items() if value)
    return (
        f"pkg:{kind}/{quote(name, safe='')}"
        + (f"@{quote(version, safe=':')}" if version else "")
        + (f"?{urlencode(given, safe=':', quote_via=quote)}" if given else "")
    )


def _public(url: str | None) -> str | None:
    """A URL with no login or signature. A place on the builder's disk is left out."""
    remote = url and not url.lower().startswith("file:") and "://" in url
    return urls.shown(url).removesuffix("?...") if url and remote else None


def _conda(package: CondaPackage, ships: bool) -> Input:
    channel, subdir, file = package.url.split("/")[-3:]
    kind = "conda" if file.endswith(".conda") else "tar.bz2"
    build = file.removesuffix(f".{kind}").rpartition("-")[2]
    name, version = package.name, package.version
    purl = _purl("conda", name, version, build=build, channel=channel, subdir=subdir, type=kind)
    return Input(name, version, purl, {"sha256": package.sha256}, ships)


def _wheel(wheel: Wheel) -> Input:
    purl = _purl("pypi", wheel.name, wheel.version, file_name=wheel.file)
    return Input(wheel.name, wheel.version, purl, {"sha256": wheel.sha256}, not wheel.build_only)


def _archive(pin: ArchivePin) -> Input:
    purl = _purl(
        "generic",
        pin.name,
        pin.version,
        checksum=pin.sha256 and f"sha256:{pin.sha256}",
        download_url=_public(pin.url),
        file_name=pin.file,
    )
    # A source archive is compiled into what ships.
    ships = pin.kind == "source" or not pin.build_only
    return Input(pin.name, pin.version, purl, {"sha256": pin.sha256} if pin.sha256 else {}, ships)


def _commit(pin: GitPin) -> Input:
    scp_like = "://" not in pin.repo and ":" in pin.repo
    repo = _public(f"ssh://{pin.repo.replace(':', '/', 1)}" if scp_like else pin.repo)
    purl = _purl("generic", pin.name, pin.commit, vcs_url=repo and f"git+{repo}@{pin.commit}")
    return Input(pin.name, pin.commit, purl, {"gitCommit": pin.commit} if pin.commit else {})


def _base(pin: BasePin) -> Input:
    folder, slash, last = pin.reference.rpartition("/")
    name, _, tag = last.partition(":")
    purl = _purl("oci", name, pin.digest, repository_url=folder + slash + name, tag=tag)
    digest = {"sha256": pin.digest.removeprefix("sha256:")} if pin.digest else {}
    return Input(pin.reference, pin.digest, purl, digest)


def document(plan: ImagePlan, digest: str, version: str) -> dict[str, Any]:
    """`digest` is the image's, and `version` is trtstack's."""
    listed = inputs(plan)
    return {
        "bomFormat": "CycloneDX",
        "specVersion": "1.6",
        "version": 1,
        "metadata": {
            "tools": {
                "components": [{"type": "application", "name": "trtstack", "version": version}]
            },
            "component": {
                "type": "container",
                "bom-ref": digest,
                "name": plan.tag,
                "version": digest,
            },
        },
        "components": [_component(one) for one in listed],
        "dependencies": [{"ref": digest, "dependsOn": [one.purl for one in listed if one.ships]}],
    }


def _component(one: Input) -> dict[str, Any]:
    algorithms = {"sha256": "SHA-256", "gitCommit": "SHA-1"}
    component = {
        "type": "container" if one.purl.startswith("pkg:oci/") else "library",
        "bom-ref": one.purl,
        "name": one.name,
        "version": one.version,
        "scope": "required" if one.ships else "excluded",
        "hashes": [{"alg": algorithms[kind], "content": text} for kind, text in one.digest.items()],
        "purl": one.purl,
    }
    return {key: value for key, value in component.items() if value}
