"""The record of a validation: report.json for programs, report.xml (JUnit) for CI systems."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from pydantic import BaseModel

from trtstack import versioned_json
from trtstack.checks import Check
from trtstack.files import write_file

FORMAT = 1
JSON_FILE, JUNIT_FILE = "report.json", "report.xml"
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


class _Report(BaseModel):
    format: int
    stack: str
    target: str
    image: str
    digest: str | None
    checks: list[Check]


def write(
    folder: Path,
    stack: str,
    target: str,
    image_tag: str,
    digest: str | None,
    checks: Sequence[Check],
) -> None:
    """Write both files. An exported folder has no digest."""
    report = _Report(
        format=FORMAT, stack=stack, target=target, image=image_tag, digest=digest, checks=[*checks]
    )
    write_file(folder / JSON_FILE, report.model_dump_json(indent=2) + "\n")
    write_file(folder / JUNIT_FILE, junit(f"{stack}.{target}", checks))


def read(folder: Path, digest: str) -> list[Check] | None:
    """The checks of the last validation, or None unless it was of the image with this digest."""
    if not (path := folder / JSON_FILE).is_file():
        return None
    fix = "Delete it, and run `trtstack validate`."
    report = versioned_json.parse(path.read_bytes(), path, _Report, FORMAT, fix)
    return report.checks if report.digest == digest else None


def junit(suite_name: str, checks: Sequence[Check]) -> bytes:
    """The checks as JUnit XML. One that did not run is `skipped`, never a pass."""
    statuses = [check.status for check in checks]
    suites = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        suites,
        "testsuite",
        name=suite_name,
        tests=str(len(checks)),
        failures=str(statuses.count("failed")),
        skipped=str(statuses.count("not_run")),
        errors="0",
    )
    for check in checks:
        name, detail = (_NOT_XML.sub("\ufffd", text) for text in (check.name, check.detail))
        case = ElementTree.SubElement(suite, "testcase", classname=suite_name, name=name)
        if check.status == "passed":
            ElementTree.SubElement(case, "system-out").text = detail
        else:
            tag = "failure" if check.status == "failed" else "skipped"
            ElementTree.SubElement(case, tag, message=detail.partition("\n")[0]).text = detail
    ElementTree.indent(suites)
    text: bytes = ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True)
    return text + b"\n"
