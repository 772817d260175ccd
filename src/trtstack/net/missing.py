"""Trying one place after another, and what to say when none has the thing."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from trtstack.errors import Unreachable
from trtstack.net.errors import Refused
from trtstack.net.network import Network
from trtstack.redaction import redact

T = TypeVar("T")
_LISTED = 25
_MIRROR_FIX = "Check the network, or name a mirror under `mirrors` in trtstack.yaml."


@dataclass
class Lack:
    """Something that no place gave, with each place's reason."""

    what: str
    by_hand: str = ""
    tried: list[tuple[str, Refused]] = field(default_factory=list)

    def first_of(self, network: Network, places: Iterable[str], attempt: Callable[[str], T]) -> T:
        """The result of the first place that does not refuse."""
        for place in places:
            try:
                result = attempt(place)
            except Refused as error:
                self.tried.append((place, error))
                continue
            for failure in self.tried:
                network.passed_over(*failure)
            return result
        raise Missing([self])

    def __str__(self) -> str:
        lines = [self.what, *(f"  {redact(place)}: {error}" for place, error in self.tried)]
        return "\n".join([*lines, *([f"  by hand: {self.by_hand}"] if self.by_hand else [])])


class Missing(Unreachable):
    def __init__(self, lacks: list[Lack]) -> None:
        self.lacks = lacks
        shown = [str(lack) for lack in lacks[:_LISTED]]
        if rest := lacks[_LISTED:]:
            shown.append("and " + ", ".join(lack.what.split()[0] for lack in rest))
        head = "could not fetch " if len(lacks) == 1 else f"could not fetch {len(lacks)} inputs:\n"
        fixes = [error.fix or _MIRROR_FIX for lack in lacks for _, error in lack.tried]
        super().__init__(head + "\n".join(shown), " ".join(dict.fromkeys(fixes)) or _MIRROR_FIX)
