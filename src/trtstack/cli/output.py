"""Results go to standard output; progress and messages to standard error."""

import json
import sys
from collections.abc import Iterable, Sequence


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def note(text: str) -> None:
    sys.stderr.write(f"{text}\n")
    sys.stderr.flush()


def print_table(rows: Iterable[Sequence[object]], header: Sequence[str] = ()) -> None:
    """Print aligned columns, never cut or wrapped, so that a digest can be copied from a log."""
    cells = [[str(cell) for cell in row] for row in ([header, *rows] if header else rows)]
    if not cells:
        return
    widths = [max(len(row[i]) for row in cells) for i in range(len(cells[0]) - 1)]
    for *first, last in cells:
        lead = "".join(f"{cell:<{width}}  " for cell, width in zip(first, widths, strict=True))
        print((lead + last.replace("\n", "\n" + " " * len(lead))).rstrip())


def human_size(size: float) -> str:
    for unit in ("B", "kB", "MB"):
        if size < 1000:
            return f"{size:.0f} {unit}"
        size /= 1000
    return f"{size:.2f} GB"
