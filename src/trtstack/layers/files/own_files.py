"""The `files` layer: the manifest's own files, its working folder, its user's account and CAs."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from trtstack.errors import TrtstackError
from trtstack.layers.entries import Entry, parents, with_hash
from trtstack.layers.files import as_copy, certificates, first_format, links
from trtstack.layers.files.accounts import HOME
from trtstack.layers.files.base_files import BaseFiles, ExportedFiles
from trtstack.layers.files.certificates import BASE_BUNDLE, CA_BUNDLE, CA_FOLDER
from trtstack.layers.files.mapped import IGNORE_FILE, Mapped
from trtstack.layers.files.secrets import warn_of_secrets
from trtstack.layers.files.tree import destination, name_some
from trtstack.layers.recipe import Part, Workbench
from trtstack.layers.whiteouts import settle_whiteouts
from trtstack.lock.image_formats import IMAGE_FORMATS
from trtstack.lock.model import Lock
from trtstack.manifest.model import Copy, Target
from trtstack.oci.image import Layer

__all__ = ["CA_BUNDLE", "HOME", "OwnFiles", "adds_certificates", "holds"]

log = logging.getLogger(__name__)


def adds_certificates(target: Target) -> bool:
    places = target.files.values()
    return any(f"{destination(place)}/".startswith(f"{CA_FOLDER}/") for place in places)


def holds(target: Target) -> tuple[str, ...]:
    """What the layer holds, for the Dockerfile. Empty if the target needs no such layer."""
    return (
        *sorted(copy.place for copy in target.copies),
        *([f"the account {target.user}"] if target.user and target.system.has_accounts else []),
        *([f"the folder {target.workdir}"] if target.workdir else []),
    )


class OwnFiles:
    """One reading of a target's files. Each is hashed once, and packed only with those bytes."""

    def __init__(self, target: Target, lock: Lock) -> None:
        self._target, self._lock = target, lock
        self._as_copy = IMAGE_FORMATS[lock.image_format].files_as_copy
        self._hashes: dict[Path, str | None] = {}

    def unplaced_part(self) -> Part:
        """The files as this machine has them. An export makes this part, over no layers."""

        def make(workbench: Workbench, folder: Path) -> Iterable[Entry]:
            return self.part(workbench, ()).make(workbench, folder)

        inputs = [
            (mapped.copy.place, [_describe(self._hashed(entry)) for entry, _ in mapped.found])
            for mapped in self._sources
        ]
        public = certificates.public_certificates(self._lock)
        downloads = tuple(p.download for p in public if adds_certificates(self._target))
        return Part("files", holds(self._target), ("unplaced", inputs), make, downloads)

    def part(self, workbench: Workbench, packed: Sequence[Layer]) -> Part:
        """The layer over the base and `packed`. Its inputs are its own entries, with hashes."""
        target = self._target
        below = BaseFiles(workbench.base, workbench.store, packed)
        if workbench.export:
            below = ExportedFiles(workbench.export, target, workbench.store)
        base = below
        if self._as_copy:
            tree = as_copy.lay_out(target, self._sources, below)
            if workbench.export:
                links.aim_within_export(tree, target.system.top)
            for note in tree.notes:
                log.info("files: %s", note)
            for warning in (*tree.warnings, *tree.left_out):
                log.warning("files: %s", warning)
            placed = settle_whiteouts(list(tree.entries.values()), self._lock)
            own = certificates.own_certificates(placed, tree.resolve(CA_FOLDER))
            fix = f"Leave it out of `files`, or list it in the folder's {IGNORE_FILE}."
        else:
            base = BaseFiles(workbench.base, workbench.store, literal=True)
            copied = list(first_format.copied(self._sources))
            by_path = first_format.lay_out(target, copied, base, below)
            self._warn_of_first_format(by_path, base, below)
            placed, own = list(by_path.values()), certificates.own_certificates(copied)
            fix = f"Leave it out of `files`; {IGNORE_FILE} counts after `trtstack lock --update`."
        for mapped in self._sources:
            for what, names in mapped.left_out.items():
                log.info("files: left %s out of %s: %s", what, mapped.real, name_some(names))
        warn_of_secrets(placed, fix)
        entries = [self._hashed(entry) for entry in placed]
        part = Part("files", holds(target), [*map(_describe, entries)], lambda *_: entries)
        return self._with_bundle(part, base, own) if adds_certificates(target) else part

    def list_on_disk(self) -> list[Path]:
        """Where each of the files is on this machine."""
        found = (one.on_disk for mapped in self._sources for one in mapped.found)
        return [path for path in found if path.is_file()]

    @cached_property
    def _sources(self) -> list[Mapped]:
        target = self._target
        copies = target.copies if self._as_copy else [Copy(*pair) for pair in target.files.items()]
        return [Mapped(copy, self._as_copy) for copy in copies]

    def _hashed(self, entry: Entry) -> Entry:
        if not isinstance(file := entry.content, Path):
            return entry
        if file not in self._hashes:
            self._hashes[file] = with_hash(entry).sha256
        return replace(entry, sha256=self._hashes[file])

    def _with_bundle(self, part: Part, base: BaseFiles, own: list[Entry]) -> Part:
        folder, _, name = f"{self._target.system.top}/{CA_BUNDLE}".rpartition("/")
        path, of_base = f"{base.resolve(folder)}/{name}", base.text(BASE_BUNDLE)
        above = [base.folder(one) or Entry(one) for one in parents(path)]
        own = [self._hashed(entry) for entry in own]
        public = certificates.public_certificates(self._lock)

        def make(workbench: Workbench, stage: Path) -> Iterable[Entry]:
            bundle = certificates.bundle_entry(path, of_base, own, workbench)
            return [*above, *part.make(workbench, stage), bundle]

        inputs = [path, of_base, [*map(_describe, (*above, *own))], [p.sha256 for p in public]]
        downloads = tuple(package.download for package in public)
        return replace(part, inputs=[part.inputs, inputs], make=make, downloads=downloads)

    def _warn_of_first_format(
        self, placed: dict[str, Entry], base: BaseFiles, below: BaseFiles
    ) -> None:
        try:
            sources = [Mapped(copy, as_copy=True) for copy in self._target.copies]
            tree = as_copy.lay_out(self._target, sources, below)
        except TrtstackError as refusal:
            message = "files: %s. %s Image format 1 packs it all the same; %s."
            log.warning(message, refusal.message, refusal.fix, first_format.UPDATE)
            return
        faults = list(first_format.differences(placed, tree))
        if adds_certificates(self._target) and base.text(BASE_BUNDLE) != below.text(BASE_BUNDLE):
            faults.append("lacks the base's certificates")
        if faults:
            message = "files: in image format 1, the layer %s. %s."
            log.warning(message, "; it ".join(faults), first_format.UPDATE)
        for warning in tree.warnings:
            log.warning("files: %s", warning)


def _describe(entry: Entry) -> object:
    """All that an entry puts into a tar."""
    content = entry.content.hex() if isinstance(entry.content, bytes) else entry.sha256
    return entry.path, entry.mode, entry.owner, entry.link, content
