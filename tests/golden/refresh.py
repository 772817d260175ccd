"""Records the goldens again, by the rules of closed and open image formats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from golden import records


class Refused(Exception):
    """The goldens were left as they are, for this reason."""


@dataclass(frozen=True)
class Goldens:
    names: Sequence[str]
    build: Callable[[int, str], dict]
    """An image format and a case's name -> its record, from an empty store."""
    folder: Path
    revision_file: Path
    """Holds the number that is part of each of the open format's keys."""

    def refresh_closed(self, image_format, names, accept_keys=False):
        """Record what has no record yet, and with `accept_keys` new keys for the same bytes."""
        built = self._build(image_format, names)
        for name, old, new in self._beside_recorded(image_format, built):
            if records.changed_bytes(old, new):
                advice = (
                    "Its bytes may never change, since a lock gives one digest in every release. "
                    "Make the change apply to the open format alone."
                )
            elif records.changed_keys(old, new) and not accept_keys:
                advice = "Restore the keys, or pass --accept-keys if cold caches are worth it."
            else:
                continue
            raise Refused(
                f"{name}:\n{records.mismatch(old, new)}\n"
                f"Image format {image_format} is closed. {advice}"
            )
        self._write(image_format, built)

    def refresh_open(self, image_format, names):
        """Record the cases. Returns the new revision, if bytes moved under an unchanged key."""
        built = self._build(image_format, names)
        if not self._stale(image_format, built):
            self._write(image_format, built)
            return None
        before = self.revision_file.read_bytes()
        revision = int(before) + 1
        self.revision_file.write_bytes(b"%d\n" % revision)
        try:
            built = self._build(image_format, self.names)  # Every case's keys move with it.
            if stale := self._stale(image_format, built):
                raise Refused(
                    f"The bytes of {', '.join(stale)} moved, and raising {self.revision_file.name} "
                    "does not change the store key. Make the revision a part of that key."
                )
        except BaseException:
            self.revision_file.write_bytes(before)
            raise
        self._write(image_format, built)
        return revision

    def _build(self, image_format, names):
        return {name: self.build(image_format, name) for name in names}

    def _beside_recorded(self, image_format, built):
        for name, new in built.items():
            if old := records.read(image_format, name, self.folder):
                yield name, old, new

    def _stale(self, image_format, built):
        pairs = self._beside_recorded(image_format, built)
        return [f"{name}/{one}" for name, old, new in pairs for one in records.stale_keys(old, new)]

    def _write(self, image_format, built):
        for name, record in built.items():
            records.write(image_format, name, record, self.folder)
