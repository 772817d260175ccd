"""Progress of long steps. Steps report here and through `logging`; the command line shows both."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Literal

Unit = Literal["bytes", "steps"]
Update = Callable[[int, int | None], None]
"""Called with the amount done so far, and the total where it is known."""
Display = Callable[[str, Unit], AbstractContextManager[Update]]

_display: Display | None = None


def track(label: str, unit: Unit = "bytes") -> AbstractContextManager[Update]:
    """Report one long step, from any thread."""
    return _display(label, unit) if _display else nullcontext(lambda _done, _total: None)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    global _display
    previous, _display = _display, display
    try:
        yield
    finally:
        _display = previous
