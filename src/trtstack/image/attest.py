"""The files that go with an image: its SBOM, and its provenance as an in-toto statement."""

import json
from importlib import metadata
from typing import Any

from trtstack.files import write_file
from trtstack.image import sbom
from trtstack.image.plan import ImagePlan
from trtstack.oci.image import Image

SBOM_FILE, PROVENANCE_FILE = "sbom.cdx.json", "provenance.json"


def write(plan: ImagePlan, image: Image) -> None:
    """The same image gives the same two files, on any machine."""
    version = metadata.version("trtstack")
    documents = {
        SBOM_FILE: sbom.document(plan, image.digest, version),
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
                    {"name": one.name, "uri": one.purl, "digest": one.digest}
                    for one in sbom.inputs(plan)
                    if one.digest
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
