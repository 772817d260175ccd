"""Reads what people type after a flag: ages and the command after `--`."""

import re
import sys
from collections.abc import Callable
from typing import TypeVar

from trtstack.errors import BadInput

Value = TypeVar("Value")

_SECONDS = {
    spelling: seconds
    for word, short, seconds in (
        ("second", "s", 1),
        ("minute", "min", 60),
        ("hour", "h", 3600),
        ("day", "d", 86400),
        ("week", "w", 7 * 86400),
    )
    for spelling in (short, word, f"{word}s")
}


def flag_value(flag: str, read: Callable[[str], Value], text: str) -> Value:
    """Read a flag's text with `read`, and name the flag if it is refused."""
    try:
        return read(text)
    except ValueError as error:
        raise BadInput(f"{flag}: {error}", f"Correct {flag}.") from None


def parse_age(text: str) -> float:
    """Read a time, as seconds. `m` is refused, since it may be minutes or months."""
    found = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) *([a-z]+)", text.strip().lower(), re.ASCII)
    if not found or found[2] not in _SECONDS:
        raise ValueError(f"{text!r} is not a time with a unit, such as 30d, 12h or 90min")
    return float(found[1]) * _SECONDS[found[2]]


def trailing_command() -> list[str]:
    """Return the words after `--`. invoke's own `remainder` loses quoting."""
    return sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else []
