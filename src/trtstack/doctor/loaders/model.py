"""What the two loaders' search orders have in common."""

from dataclasses import dataclass, field
from typing import Protocol

from trtstack.checks import Severity
from trtstack.doctor.binaries.model import Binary, Need


@dataclass(frozen=True)
class Location:
    """A folder that is searched, or a file that is found there."""

    path: str
    via: str
    """Why it is searched: RPATH, PATH and so on."""
    system: bool = False
    chosen: bool = False
    """The program or its package asked for this place, whatever the environment says."""


@dataclass(eq=False)
class Load:
    """One library of a process: who first asked for it, and what the loader made of that."""

    need: Need
    parent: "Load | None" = None
    place: Location | None = None
    binary: Binary | None = None
    fault: str | None = None
    """Why the file at `place` does not load."""
    supplier: str | None = None
    """Who provides it, where no file is examined: Windows, or the host of a container."""
    absence: Severity | None = "error"
    """How grave it is if nothing provides it."""
    searched: list[Location] = field(default_factory=list)
    losers: list[Location] = field(default_factory=list)
    """Copies that are later in the order."""
    skipped: list[tuple[Location, str]] = field(default_factory=list)
    """Copies that were passed over, each with the architecture that it is for."""
    links: "list[tuple[Need, Load]]" = field(default_factory=list)
    """All that it needs, also what was loaded before."""

    @property
    def path(self) -> str:
        return self.place.path if self.place else self.need.name

    @property
    def name(self) -> str:
        return self.need.name.rpartition("/")[2]

    @property
    def needed_by(self) -> str:
        return self.parent.path if self.parent else ""

    @property
    def chain(self) -> "list[Load]":
        """From the program down to this library."""
        return [*(self.parent.chain if self.parent else []), self]

    @property
    def is_missing(self) -> bool:
        return not self.place and not self.supplier


class SearchOrder(Protocol):
    """One loader's rules."""

    any_case: bool

    def supplier(self, name: str) -> str | None:
        """Who provides this name with no search."""

    def folders(self, asker: Load) -> list[Location]:
        """In order."""

    def find(self, folder: Location, name: str) -> list[str]: ...

    def expand(self, path: str, asker: Load) -> list[str]:
        """The files that a name with a slash in it may mean."""
