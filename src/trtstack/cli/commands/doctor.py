"""`doctor`: why a library or an engine does not load."""

from pathlib import Path

from invoke.context import Context

from trtstack.cli import output, selection
from trtstack.cli.command import command

_FIELDS = ("severity", "library", "needed_by", "message", "fix")


@command(
    {
        "binary": "A program, library, Python or folder (such as an export). Repeatable.",
        "path": "Folders, joined by : or ;, in place of LD_LIBRARY_PATH and PATH.",
        "engine": "An engine that `engines` built: say why it will not load here or in --stack.",
        "stack": "Examine this stack's image, and compare this machine with its lock.",
    },
    iterable=["binary"],
)
def doctor(
    _context: Context,
    binary: list[str] | None = None,
    path: str | None = None,
    engine: str | None = None,
    stack: str | None = None,
    target: str | None = None,
    json: bool = False,
) -> int:
    """Find missing, shadowed and mixed libraries. With no flags, examines this machine."""
    from trtstack.cli import library_tree
    from trtstack.doctor import diagnosis
    from trtstack.doctor.finding import merge_findings
    from trtstack.engines import portability

    subject = None
    if stack or target:
        from trtstack import pipeline
        from trtstack.cli.site import open_store
        from trtstack.lock import locking

        loaded, chosen = selection.one_target(stack, target)
        lock = locking.current(loaded, chosen)
        with open_store(loaded, offline=True) as store:
            built = None if binary or engine else pipeline.existing(loaded, chosen, store)
            subject = diagnosis.LockedStack(chosen, lock, built.image if built else None)
    if engine is None:
        examined, more = diagnosis.diagnose(binary or [], path, subject)
    else:
        examined, destination = diagnosis.find_destination(binary or [], path, subject)
        more = list(portability.explain(Path(engine), destination))
    findings = merge_findings([*(finding for one in examined for finding in one.findings), *more])
    if json:
        rows = [{name: getattr(finding, name) for name in _FIELDS} for finding in findings]
        output.print_json({"findings": rows})
    else:
        for one in examined:
            library_tree.print_trees(one)
        library_tree.print_findings(findings)
    return int(any(finding.severity == "error" for finding in findings))
