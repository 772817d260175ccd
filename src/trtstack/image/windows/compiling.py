"""`oss` and `builds` on Windows: their sources, and the script beside them that compiles them."""

import logging
from pathlib import Path

from trtstack import platforms, process, progress
from trtstack.errors import Failed
from trtstack.image.plan import ImagePlan
from trtstack.image.windows.activation import write_script
from trtstack.layers.tar import write_folder
from trtstack.source.windows import build_sources_script, source_entries
from trtstack.store.store import Store

log = logging.getLogger(__name__)

SCRIPT = "build-sources.ps1"


def write(plan: ImagePlan, store: Store, folder: Path) -> None:
    write_script(folder / SCRIPT, build_sources_script(plan.builds, plan.target))
    with source_entries(plan.builds, store) as entries:
        write_folder(entries, folder)


def compile_in(plan: ImagePlan, root: Path) -> None:
    """Run the script in a finished export, which a failure leaves in place for another try."""
    if not (names := ", ".join(build.name for build in plan.builds)):
        return
    if not platforms.runs_here(plan.target.system):
        log.warning("not built yet: %s. On Windows, run %s in the exported folder.", names, SCRIPT)
        return
    log_path = root / "build-sources.log"
    shell = ["powershell", "-NoLogo", "-NoProfile", "-ExecutionPolicy", "Bypass"]
    with (
        progress.track(f"compiling {names}", "steps"),
        log_path.open("w", encoding="utf-8", buffering=1) as whole,
    ):

        def record(line: str) -> None:
            whole.write(f"{line}\n")

        done = process.run([*shell, "-File", root / SCRIPT], on_line=record, check=False)
    if done.status:
        raise Failed(
            f"the stack is exported, but {SCRIPT} failed:\n{done.tail()}",
            f"The whole log is {log_path}. Mend the cause, then run {root / SCRIPT}.",
        )
