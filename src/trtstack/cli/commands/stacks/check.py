"""`check`."""

from collections.abc import Sequence
from dataclasses import asdict

from trtstack.cli import output, tasks
from trtstack.cli.selection import all_targets
from trtstack.compat.check import Finding, check_target


def run(flags: tasks.Check) -> int:
    judged = [
        (f"{stack.name} ({target.name})", check_target(target, flags.gpu, flags.driver))
        for stack, target in all_targets(flags)
    ]
    if flags.json:
        rows = [
            asdict(finding) | ({"message": f"{title}: {finding.message}"} if judged[1:] else {})
            for title, findings in judged
            for finding in findings
        ]
        output.print_json({"findings": rows})
    else:
        for title, findings in judged:
            print(describe(title, findings))
    return int(any(f.severity == "error" for _, findings in judged for f in findings))


def describe(title: str, findings: Sequence[Finding]) -> str:
    counts = [
        f"{count} {severity}{'s' * (count > 1)}"
        for severity in ("error", "warning")
        if (count := sum(finding.severity == severity for finding in findings))
    ]
    lines = [f"{title}: {', '.join(counts) or 'ok'}"]
    for finding in findings:
        lines.append(f"  {finding.severity}: {finding.message} [{finding.rule}]")
        lines.append(f"    fix: {finding.fix}")
        lines.append(f"    source: {finding.source}")
    return "\n".join(lines)
