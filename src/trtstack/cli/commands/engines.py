"""`engines`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from invoke.context import Context

from trtstack.cli import output
from trtstack.cli.command import command
from trtstack.cli.selection import flag_value, one_target
from trtstack.cli.sizes import parse_size
from trtstack.errors import BadInput

if TYPE_CHECKING:
    from trtstack.engines.measuring import Row
    from trtstack.engines.options import Options


@command(
    {
        "models": "A folder of ONNX files. Its subfolders count too.",
        "out": "The folder for the engines and their records.",
        "precision": "fp32 or fp16. By default each model keeps its own.",
        "keep_fp32": "With fp16: nodes that stay in fp32, by name or glob, or @decode for all "
        "after the last convolutions. Repeatable.",
        "shapes": "For a dynamic input: [MODEL.onnx:]INPUT=MIN,OPT,MAX, each like 1x3x640x640. "
        "Repeatable.",
        "workspace": "The most GPU memory that the builder may use as scratch, such as 2GiB.",
        "plugin": "A plugin library to load, beside the stack's own. Repeatable.",
        "prefix": "Build in this folder from `export`, in place of the image.",
        "job_out": "Write the work, with its runner, to this folder, for a GPU elsewhere.",
        "results": "Take the engines from the results folder that such a job wrote.",
    },
    iterable=["keep_fp32", "shapes", "plugin"],
)
def engines(
    _: Context,
    stack: str | None = None,
    target: str | None = None,
    gpu_archs: str | None = None,
    base: str | None = None,
    models: str | None = None,
    out: str | None = None,
    precision: str | None = None,
    keep_fp32: list[str] | None = None,
    shapes: list[str] | None = None,
    workspace: str | None = None,
    plugin: list[str] | None = None,
    prefix: str | None = None,
    job_out: str | None = None,
    results: str | None = None,
    json: bool = False,
) -> int:
    """Build an engine for each ONNX file in a folder, inside the stack, and measure it."""
    from trtstack.cli import subject
    from trtstack.cli.site import open_store
    from trtstack.engines.building import Engines, find_models

    job_folder, results_folder = subject.job_folders(job_out, results)
    if not models or not (out or job_folder):
        raise BadInput("`engines` needs two folders", "Pass --models DIR and --out DIR.")
    found, out_folder = find_models(Path(models).expanduser()), Path(out or "").expanduser()
    if out_folder.is_file():
        raise BadInput(f"--out {out_folder} is a file", "Name a folder.")
    options = _options(precision, keep_fp32 or [], shapes or [], workspace, plugin or [])
    chosen, one = one_target(stack, target, gpu_archs, base)
    if not one.tensorrt:
        raise BadInput(f"{chosen.name} has no TensorRT", "Add `tensorrt` to its manifest.")
    with open_store(chosen) as store, store.scratch() as scratch:
        work = Engines(subject.choose(chosen, one, store, prefix)[0], found, options, scratch)
        if job_folder:
            for row in work.write_job(job_folder):
                output.note(f"warning: {row.model} is not in the job: {row.detail}")
            subject.show_job(one, job_folder, json)
            return 0
        if results_folder:
            rows = work.collect_job(results_folder, out_folder)
        else:
            rows = list(work.build_here(out_folder))
    if json:
        output.print_json({"stack": one.stack, "target": one.name, "engines": [*map(asdict, rows)]})
    else:
        _print_rows(rows)
    if any(row.status == "not_run" for row in rows):
        output.note("fix: Use a machine with a GPU, or take the work to one with --job-out.")
    return 0 if all(row.engine for row in rows) else 1


def _options(
    precision: str | None,
    keep_fp32: list[str],
    shapes: list[str],
    workspace: str | None,
    plugins: list[str],
) -> "Options":
    from trtstack.engines.options import PRECISIONS, Options, parse_shapes

    precision = precision and precision.strip().lower()
    if precision is not None and precision not in PRECISIONS:
        raise BadInput(f"there is no precision {precision!r}", "Use fp32 or fp16.")
    if keep_fp32 and precision != "fp16":
        raise BadInput("--keep-fp32 goes with fp16", "Add --precision fp16.")
    paths = tuple(dict.fromkeys(Path(plugin).expanduser().absolute() for plugin in plugins))
    for path in paths:
        if not path.is_file():
            raise BadInput(f"--plugin {path} is not a file", "Name a shared library.")
        if [other.name for other in paths].count(path.name) > 1:
            raise BadInput(f"two plugins are named {path.name}", "Pass one, or rename one.")
    size = None if workspace is None else flag_value("--workspace", parse_size, workspace)
    if size is not None and not 1 << 20 <= size <= 1 << 40:
        raise BadInput(f"--workspace {workspace} is out of range", "Give 1MiB to 1TiB.")
    return Options(
        precision,
        tuple(keep_fp32),
        tuple(flag_value("--shapes", parse_shapes, text) for text in shapes),
        size,
        paths,
    )


def _print_rows(rows: Sequence["Row"]) -> None:
    def cell(value: float | None, spelling: str) -> str:
        return "-" if value is None else spelling.format(value)

    table = [
        (
            row.model,
            row.status,
            cell(row.build_seconds, "{:.1f} s"),
            "-" if row.size is None else output.human_size(row.size),
            cell(row.median_ms, "{:.3f} ms"),
            cell(row.p99_ms, "{:.3f} ms"),
            cell(row.speedup, "{:.1f}x"),
            cell(row.max_error, "{:.2g}")
            + ("" if row.relative_error is None else f" ({row.relative_error:.2%})"),
        )
        for row in rows
    ]
    output.print_table(
        table, ("model", "status", "build", "size", "median", "p99", "speed-up", "error")
    )
    for gpu in dict.fromkeys(row.gpu for row in rows if row.gpu):
        print(f"GPU: {gpu}")
    details: dict[str, list[str]] = {}
    for row in rows:
        details.setdefault(row.detail, []).append(row.model)
    for detail, names in details.items():
        if detail:
            print(f"{', '.join(names)}: {detail}".replace("\n", "\n  "))
