"""Follows programs and applies the rules."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from trtstack.doctor.finding import Finding, merge_findings
from trtstack.doctor.hardware import UNKNOWN, Hardware
from trtstack.doctor.loaders.follow import Process, Program, follow
from trtstack.doctor.machine import Machine
from trtstack.doctor.rules import host, missing, mixed, msvc_runtime, shadowing, symbols

_RULES = (missing.check, shadowing.check, mixed.check, symbols.check, msvc_runtime.check)


@dataclass(frozen=True)
class Examined:
    machine: Machine
    processes: list[Process]
    findings: list[Finding]

    def also(self, findings: Iterable[Finding]) -> "Examined":
        return replace(self, findings=merge_findings([*self.findings, *findings]))


def examine(
    machine: Machine, programs: Iterable[Program], hardware: Hardware = UNKNOWN
) -> Examined:
    """With no hardware, the result depends on the files alone."""
    processes = [follow(machine, program) for program in dict.fromkeys(programs)]
    findings = [f for process in processes for f in _of_process(machine, process, hardware)]
    findings += [*mixed.between(machine, processes), *host.toolkit(machine)]
    return Examined(machine, processes, merge_findings(findings))


def _of_process(machine: Machine, process: Process, hardware: Hardware) -> Iterator[Finding]:
    for rule in _RULES:
        for finding in rule(machine, process):
            harmless = process.program.optional and finding.severity == "error"
            yield replace(finding, severity="warning") if harmless else finding
    yield from host.driver(machine, process, hardware)
    for load, _ in process.loaded:
        yield from host.avx(load.path, process.program.path, hardware)
