"""Reads the files in `data/`, each once and only when asked for."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from trtstack.compat.versions import parts
from trtstack.manifest.yamlfile import LOADER


@dataclass(frozen=True)
class Fact:
    value: Any
    source: str = ""
    """Empty where no source confirms the value."""


@functools.cache
def table(name: str, mentioning: str = "") -> dict[str, Any]:
    """Load a file. Rows of one line that lack `mentioning` are skipped, to save parsing."""
    lines = (Path(__file__).parent / "data" / f"{name}.yaml").read_text("utf-8").splitlines()
    kept = (line for line in lines if mentioning in line or not line.startswith("  - {"))
    loaded: dict[str, Any] = yaml.load("\n".join(kept), LOADER)
    return loaded


@functools.cache
def fact(name: str, key: str, version: str) -> Fact:
    """The last row of a `from` table at or below `version`. Its value is None if there is none."""
    rows = [row for row in table(name).get(key, ()) if parts(row["from"]) <= parts(version)]
    return Fact(rows[-1]["value"], rows[-1].get("source", "")) if rows else Fact(None)
