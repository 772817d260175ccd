"""The tables of `engines`: of one target, and of all of them."""

from collections.abc import Iterable, Sequence

from trtstack.cli import output
from trtstack.engines.boundaries import Boundary, TargetRows
from trtstack.engines.row import Row
from trtstack.engines.trial import spell_error

_SHOWN = 4


def _cell(value: float | None, spelling: str) -> str:
    return "-" if value is None else spelling.format(value)


def _error(row: Row) -> str:
    if row.max_error is None or row.relative_error is None:
        return "-"
    return spell_error(row.max_error, row.relative_error)


def print_rows(rows: Sequence[Row], markdown: bool) -> None:
    header = ("model", "status", "build", "size", "median", "p99", "speed-up", "error")
    table = [
        (
            row.model,
            row.status,
            _cell(row.build_seconds, "{:.1f} s"),
            "-" if row.size is None else output.human_size(row.size),
            _cell(row.median_ms, "{:.3f} ms"),
            _cell(row.p99_ms, "{:.3f} ms"),
            _cell(row.speedup, "{:.1f}x"),
            _error(row),
        )
        for row in rows
    ]
    _print(table, header, _list_notes((row.model, row) for row in rows), markdown)


def print_targets(
    tables: Sequence[TargetRows],
    boundaries: Sequence[Boundary],
    unbuilt: Sequence[str],
    markdown: bool,
) -> None:
    """Print each model on each target. `unbuilt` says why a target has no rows."""
    models = dict.fromkeys(row.model for table in tables for row in table.rows)
    cells = [(t, row) for model in models for t in tables for row in t.rows if row.model == model]
    table = [
        (row.model, t.target, t.release, row.status, _cell(row.median_ms, "{:.3f} ms"), _error(row))
        for t, row in cells
    ]
    notes = _list_notes((f"{row.model} ({t.target})", row) for t, row in cells)
    header = ("model", "target", "release", "status", "median", "error")
    _print(table, header, [*notes, *unbuilt, *map(str, boundaries)], markdown)


def _list_notes(labelled: Iterable[tuple[str, Row]]) -> list[str]:
    """The GPUs, and each detail once, after the labels of the rows that have it."""
    gpus, details = {}, dict[str, list[str]]()
    for label, row in labelled:
        gpus[row.gpu] = True
        details.setdefault(row.detail, []).append(label)
    notes = [f"GPU: {gpu}" for gpu in gpus if gpu]
    return notes + [f"{_spell(names)}: {detail}" for detail, names in details.items() if detail]


def _spell(labels: Sequence[str]) -> str:
    more = f" and {len(labels) - _SHOWN} more" if len(labels) > _SHOWN else ""
    return ", ".join(labels[:_SHOWN]) + more


def _print(
    table: Sequence[Sequence[str]], header: Sequence[str], notes: Sequence[str], markdown: bool
) -> None:
    if markdown:
        output.print_markdown_table(table, header)
        print("".join(f"\n- {output.escape_markdown(note)}" for note in notes))
    else:
        output.print_table(table, header)
        for note in notes:
            print(note.replace("\n", "\n  "))
