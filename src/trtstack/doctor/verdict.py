"""The `libraries` check."""

from pathlib import Path

from trtstack.checks import Check
from trtstack.doctor.examine import Examined
from trtstack.doctor.finding import Finding, some
from trtstack.doctor.stacks import examine_export, examine_image
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target
from trtstack.oci.image import Image

NAME = "libraries"
_SHOWN = 5


def libraries_check(target: Target, lock: Lock, image: Image) -> Check:
    return _verdict(target, examine_image(target, lock.versions, image))


def prefix_libraries_check(target: Target, lock: Lock, prefix: Path) -> Check:
    return _verdict(target, examine_export(prefix, lock.versions))


def _verdict(target: Target, examined: Examined) -> Check:
    errors = [f for f in examined.findings if f.severity == "error"]
    if errors and NAME in target.waive:
        return Check(NAME, "not_run", f"waived ({target.waive[NAME]}): {_first_line(errors[0])}")
    if errors:
        lines = [f"{_first_line(finding)} {finding.fix}" for finding in errors[:_SHOWN]]
        lines += [f"{len(errors) - _SHOWN} more: see `trtstack doctor`"] if errors[_SHOWN:] else []
        return Check(NAME, "failed", "\n".join(lines))
    count = len({binary.path for process in examined.processes for _, binary in process.loaded})
    detail = f"{count} programs and libraries, no error"
    if warnings := [f for f in examined.findings if f.severity == "warning"]:
        names = some(list(dict.fromkeys(finding.library for finding in warnings)))
        detail += f"; `trtstack doctor --stack {target.stack}` warns of {names}"
    return Check(NAME, "passed", detail)


def _first_line(finding: Finding) -> str:
    return finding.message.partition("\n")[0]
