"""One model's line in the table of `engines`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError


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
