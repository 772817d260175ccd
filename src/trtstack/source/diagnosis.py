"""Keeps a build's log, and reads it for how far it is, and for why it failed."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from trtstack import progress

_STEP = re.compile(r"\[(\d+)/(\d+)\] ")
_ERROR = re.compile(
    r"\berror(?: [A-Z#]+[\d-]+\w*)? ?:|^CMake Error|\bfatal +:|undefined reference to"
    r"|\bld(?:\.\w+)?: cannot find|\*\*\*(?:Failed|Exception|Timeout|Not Run)|^No tests were found"
    r"|Killed signal|died due to signal 9"
)
_END = re.compile(r"\[\d+/\d+\] |FAILED: |ninja: build stopped|-- |Call Stack|CMake Error")
_OUR_OWN = re.compile(r"The \w+ step failed")
_MOST_LINES = 20
_FIXES = (
    (
        r"Could not resolve host|Couldn't resolve host|[Dd]ownload(ing)?\b.* failed"
        r"|Error downloading|Failed to clone|could not find git for clone",
        "Source builds have no network. Supply it as a submodule or under `archives` or `conda`.",
    ),
    (
        r"Unsupported gpu architecture",
        "This CUDA cannot compile for that SM. `trtstack check` names one that can.",
    ),
    (
        r"NvInfer\w*\.h: No such file",
        "That header is not on the include path. Check that this TensorRT release has it, and that "
        "the build includes TensorRT's headers. TensorRT-RTX's wheels have none.",
    ),
    (
        r"No CMAKE_CUDA_COMPILER|Failed to find nvcc|Could not find nvcc|CUDA_TOOLKIT_ROOT_DIR",
        "The stack has no CUDA compiler. Set `cuda` in the manifest.",
    ),
    (r"CMake [\d.]+ or higher is required", "Raise `toolchain.cmake` in the manifest."),
    (r"Killed signal|died due to signal 9", "The compiler ran out of memory. Give it more."),
    (r"No tests were found", "Add a test with add_test(), or take out `test: true`."),
)


@contextmanager
def follow_log(label: str, log_file: Path) -> Iterator[tuple[list[str], Callable[[str], None]]]:
    """Yield a build's lines so far, and a function that logs one more and shows its progress."""
    log_file.parent.mkdir(parents=True, exist_ok=True)
    lines: list[str] = []
    with (
        log_file.open("w", encoding="utf-8", buffering=1) as kept,
        progress.track(label, "steps") as update,
    ):

        def follow(line: str) -> None:
            lines.append(line)
            kept.write(f"{line}\n")
            if step := read_progress(line):
                update(*step)

        yield lines, follow


def read_progress(line: str) -> tuple[int, int] | None:
    """How many of how many steps Ninja has done."""
    found = _STEP.match(line)
    return (int(found[1]), int(found[2])) if found else None


def first_error(lines: Sequence[str]) -> str:
    """The first error with the lines that explain it, or else the end of the log."""
    failed = next((i for i, line in enumerate(lines) if line.startswith("FAILED: ")), None)
    for start in range(failed or 0, len(lines)):
        if not _ERROR.search(lines[start]):
            continue
        if _OUR_OWN.search("".join(lines[start : start + 2])):
            return "\n".join(lines[max(start - _MOST_LINES, 0) : start]).strip()
        rest = lines[start + 1 : start + _MOST_LINES]
        length = next((i for i, line in enumerate(rest) if _END.match(line)), len(rest))
        return "\n".join([lines[start], *rest[:length]]).strip()
    return "\n".join(lines[-_MOST_LINES:]).strip()


def known_fix(error: str) -> str | None:
    words = " ".join(error.split())
    return next((fix for pattern, fix in _FIXES if re.search(pattern, words)), None)
