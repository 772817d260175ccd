"""One model's line in the table of `engines`."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from trtstack.engines import reference
from trtstack.engines.onnx_file import BadModel
from trtstack.engines.trial import Trial
from trtstack.jobs.results import Results


@dataclass(frozen=True)
class Row:
    model: str
    status: Literal["built", "skipped", "failed", "not_run"]
    detail: str = ""
    engine: str | None = None
    build_seconds: float | None = None
    size: int | None = None
    """A row that failed has this only if its engine was built."""
    gpu: str | None = None
    median_ms: float | None = None
    p99_ms: float | None = None
    cpu_ms: float | None = None
    speedup: float | None = None
    max_error: float | None = None
    relative_error: float | None = None

    @property
    def measurements(self) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k not in ("model", "status", "engine")}

    @staticmethod
    def from_record(model: str, engine: Path, measurements: Mapping[str, Any]) -> "Row | None":
        """The row of a skipped engine, or None if its record's figures are damaged."""
        now = {"model": model, "status": "skipped", "engine": str(engine)}
        try:
            return TypeAdapter(Row).validate_python({**measurements, **now})
        except ValidationError:
            return None


def add_figures(row: Row, trial: Trial, results: Results) -> Row:
    """Add the figures. The error is against the user's file, before any change of precision."""
    run, limit = trial.first_step(results), trial.spec.max_error
    if run.status == "failed":
        return replace(
            row, status="failed", detail=f"the engine builds but does not run: {run.detail}"
        )
    if run.status == "not_run":
        return replace(row, detail=f"not measured: {run.detail}")
    median, slow = reference.latency(run)
    row = replace(row, gpu=results.gpu.name if results.gpu else None, median_ms=median, p99_ms=slow)
    try:
        found = trial.compare(results)
    except BadModel as error:
        return replace(
            row, status="failed" if limit else row.status, detail=f"not compared: {error}"
        )
    speedup = found.cpu_ms / median if found.cpu_ms and median else None
    row = replace(row, cpu_ms=found.cpu_ms, speedup=speedup)
    if math.isinf(found.error):
        row = replace(
            row, detail="gives NaN or infinity where ONNX Runtime does not; see --keep-fp32"
        )
    else:
        row = replace(row, max_error=found.error, relative_error=found.relative_error)
    excesses = found.list_excesses(limit) if limit else []
    return replace(row, status="failed", detail="\n".join(excesses)) if excesses else row
