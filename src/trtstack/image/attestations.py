"""The files that go with an image: its SBOM, and its provenance as an in-toto statement."""

import json
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

from packageurl import PackageURL

from trtstack.files import write_file
from trtstack.image.plan import ImagePlan
from trtstack.lock.pins import Ingredient
from trtstack.oci.image import Image
from trtstack.source.plan import source_builds

SBOM_FILE, PROVENANCE_FILE = "sbom.cdx.json", "provenance.json"


def write(plan: ImagePlan, image: Image) -> None:
    """Write the SBOM and the provenance. The same image gives the same files on any machine."""
    version = metadata.version("trtstack")
    documents = {
        SBOM_FILE: _sbom(plan, image.digest, version),
        PROVENANCE_FILE: _provenance(plan, image, version),
    }
    for name, document in documents.items():
        write_file(plan.folder / name, json.dumps(document, indent=2) + "\n")


def _provenance(plan: ImagePlan, image: Image, version: str) -> dict[str, Any]:
    target = plan.target
    return {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"name": plan.tag, "digest": {"sha256": image.digest.removeprefix("sha256:")}}],
        "predicateType": "https://slsa.dev/provenance/v1",
        "predicate": {
            "buildDefinition": {
                "buildType": "urn:trtstack:build:v1",
                "externalParameters": {
                    "stack": plan.stack.name,
                    "target": target.name,
                    "platform": target.platform,
                    "base": target.base,
                    "gpu_archs": target.gpu_archs,
                },
                "resolvedDependencies": [
                    {"name": one.name, "uri": purl, "digest": _digest(one)}
                    for purl, one in _ingredients(plan).items()
                    if _digest(one)
                ],
            },
            "runDetails": {
                "builder": {"id": "urn:trtstack:builder", "version": {"trtstack": version}},
                "byproducts": [
                    {"name": f"layer {layer.name}", "digest": {"sha256": layer.sha256}}
                    for layer in image.layers
                ],
            },
        },
    }


def _ingredients(plan: ImagePlan) -> dict[str, Ingredient]:
    """List what the image is made from, by package URL.

    What both ships and serves a build counts as shipped.
    """
    lock = plan.lock
    found = [one for pin in lock.pins() for one in pin.ingredients()]
    found += [
        Ingredient(build.name, None, "generic")
        for build in source_builds(plan.target, lock)
        if isinstance(build.origin, Path)
    ]
    if not lock.base:  # A scratch root takes its glibc from the compilers' sysroot.
        sysroot = f"sysroot_{lock.platform}", lock.platform
        glibc = (package for package in lock.conda if (package.name, package.platform) == sysroot)
        found += [replace(one, ships=True) for package in glibc for one in package.ingredients()]
    return dict(sorted({_purl(one): one for one in sorted(found, key=lambda o: o.ships)}.items()))


def _purl(one: Ingredient) -> str:
    qualifiers = {key: value for key, value in one.qualifiers.items() if value}
    name = one.purl_name or one.name
    return PackageURL(one.purl_type, None, name, one.version, qualifiers).to_string()


def _digest(one: Ingredient) -> dict[str, str]:
    return {algorithm: value for algorithm, value in one.digest.items() if value}


def _sbom(plan: ImagePlan, digest: str, version: str) -> dict[str, Any]:
    """The CycloneDX document, which names no time and no path. `version` is trtstack's."""
    listed = _ingredients(plan)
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
        "components": [_component(purl, one) for purl, one in listed.items()],
        "dependencies": [
            {"ref": digest, "dependsOn": [p for p, one in listed.items() if one.ships]}
        ],
    }


def _component(purl: str, one: Ingredient) -> dict[str, Any]:
    algorithms = {"sha256": "SHA-256", "gitCommit": "SHA-1"}
    component = {
        "type": "container" if one.purl_type == "oci" else "library",
        "bom-ref": purl,
        "name": one.name,
        "version": one.version,
        "scope": "required" if one.ships else "excluded",
        "hashes": [
            {"alg": algorithms[kind], "content": text} for kind, text in _digest(one).items()
        ],
        "purl": purl,
    }
    return {key: value for key, value in component.items() if value}
