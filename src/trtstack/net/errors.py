"""The ways in which one place fails to give something."""

import os

from trtstack.errors import BadInput

_SILENCE_SECONDS = 20.0
_HURRIED_SECONDS = 5.0


class Refused(Exception):
    """One place did not give what was asked for. The next place may."""

    def __init__(self, reason: str, status: int | None = None, fix: str = "") -> None:
        super().__init__(reason)
        self.status = status
        self.fix = fix


class Interrupted(Refused):
    """A failure that may not happen again. `advanced` says that the attempt kept new bytes."""

    origin = ""

    def __init__(self, reason: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(reason, status)
        self.wait = wait
        self.advanced = False


class NoConnection(Interrupted):
    def __init__(self, reason: str, origin: str, attempts: int) -> None:
        super().__init__(reason)
        self.origin = origin
        self.attempts = attempts


class Silence(Interrupted):
    """The server took the request and then sent nothing for `silence_seconds`."""

    def __init__(self, reason: str, origin: str) -> None:
        super().__init__(reason)
        self.origin = origin


def silence_seconds(hurried: bool = False) -> float:
    """How long a server may be silent; `hurried` is for asking only whether it has a file."""
    text = os.environ.get("TRTSTACK_TIMEOUT") or _SILENCE_SECONDS
    try:
        seconds = float(text)
    except ValueError:
        seconds = 0
    if not 0 < seconds <= 86400:
        raise BadInput(
            f"TRTSTACK_TIMEOUT is {text!r}", "Set it to a number of seconds, such as 60."
        )
    return max(_HURRIED_SECONDS, seconds / 4) if hurried else seconds
