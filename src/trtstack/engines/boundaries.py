"""Finds the releases of TensorRT between which a model starts or stops building, or passing."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from trtstack.compat.versions import parts
from trtstack.engines.row import Row
from trtstack.tensorrt.install import Install


class TargetRows(NamedTuple):
    target: str
    tensorrt: Install
    rows: Sequence[Row]

    @property
    def release(self) -> str:
        return f"{self.tensorrt.product.title} {self.tensorrt.version}"


@dataclass(frozen=True)
class Boundary:
    model: str
    change: str
    """`stops building`, `stops passing`, `starts building` or `starts passing`."""
    release: str
    target: str
    previous_release: str
    previous_target: str

    def __str__(self) -> str:
        return (
            f"{self.model} {self.change} in {self.release} ({self.target}); "
            f"the release before is {self.previous_release} ({self.previous_target})"
        )


def find_boundaries(tables: Sequence[TargetRows]) -> list[Boundary]:
    """Compare each release with the next of the same product. What did not run says nothing."""
    ordered = sorted(
        tables, key=lambda one: (one.tensorrt.product.flavor, parts(one.tensorrt.version))
    )
    models = dict.fromkeys(row.model for table in ordered for row in table.rows)
    return [boundary for model in models for boundary in _follow(model, ordered)]


def _follow(model: str, tables: Sequence[TargetRows]) -> Iterator[Boundary]:
    ran = [(t, row) for t in tables for row in t.rows if row.model == model and _has_run(row)]
    for (older, before), (newer, after) in itertools.pairwise(ran):
        same_product = older.tensorrt.product == newer.tensorrt.product
        if not same_product or older.release == newer.release:
            continue
        if (before.size is None) != (after.size is None):
            change = "stops building" if after.size is None else "starts building"
        elif before.status != "failed" == after.status and before.max_error is not None:
            change = "stops passing"
        elif before.status == "failed" != after.status and after.max_error is not None:
            change = "starts passing"
        else:
            continue
        yield Boundary(model, change, newer.release, newer.target, older.release, older.target)


def _has_run(row: Row) -> bool:
    return row.status != "not_run"
