"""One thing that is wrong with a library, and what to do about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from trtstack.checks import SEVERITIES, Severity


@dataclass(frozen=True)
class Finding:
    severity: Severity
    library: str
    needed_by: str
    message: str
    fix: str
    about: tuple[str, ...] = ()
    """Findings about the same things are one trouble, met through several programs."""


def merge_findings(findings: Iterable[Finding]) -> list[Finding]:
    """Each trouble once, the gravest first."""
    unique: dict[tuple[str, ...], Finding] = {}
    for finding in sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity)):
        unique.setdefault(finding.about or (finding.message,), finding)
    return list(unique.values())


def list_first(names: Sequence[str], shown: int = 3) -> str:
    rest = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest
