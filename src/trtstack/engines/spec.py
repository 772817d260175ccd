"""BuildSpec, the one description of how an engine is built, and how its shapes are written."""

import math
import re
from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

Precision = Literal["fp32", "fp16"]
Shape = tuple[int, ...]
Profile = tuple[Shape, Shape, Shape]
"""The smallest, the usual and the largest shape of a dynamic input."""

PRECISIONS: tuple[Precision, ...] = get_args(Precision)
LEAST_WORKSPACE, MOST_WORKSPACE = 1 << 20, 1 << 40
_MOST_VALUES = 2**31 - 1
_SHAPE = r"\d+(?:\s*[xX×]\s*\d+)*"
_KEY = r"(?:(.+?\.onnx):)?(.+)"
# An input's name may hold a colon, as TensorFlow's do, so the shapes follow the last mark.
_FLAG = re.compile(rf"{_KEY}[=:]\s*({_SHAPE}(?:\s*,\s*{_SHAPE})*)", re.IGNORECASE)


class BuildSpec(BaseModel):
    """The options of an engine build. Each field reaches the job's step and the record by itself.

    A field that is added appears there only when it is not at its default, so that the results
    and the records of earlier releases still match.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    precision: Precision | None = None
    """None leaves each model as it is."""
    keep_fp32: tuple[str, ...] = ()
    """Nodes, by name or glob."""
    shapes: dict[str, Profile] = {}
    """By `INPUT`, or by `MODEL.onnx:INPUT` for one model of several."""
    workspace: int | None = Field(default=None, ge=LEAST_WORKSPACE, le=MOST_WORKSPACE)
    plugins: tuple[Path, ...] = Field(default=(), exclude=True)
    """Steps and records hold these apart from the options, with the stack's own."""

    def step_options(self) -> dict[str, Any]:
        options = self._dump(always=("shapes", "workspace", "keep_fp32"))
        if self.precision in ("fp32", "fp16"):  # `half` says it.
            del options["precision"]
        return {"half": self.precision == "fp16", **options}

    def record_options(self) -> dict[str, Any]:
        options = self._dump(always=("precision", "keep_fp32", "shapes", "workspace"))
        shapes = {name: [*map(spell_shape, profile)] for name, profile in self.shapes.items()}
        return options | {"shapes": shapes}

    def _dump(self, always: tuple[str, ...]) -> dict[str, Any]:
        values = self.model_dump(mode="json")
        chosen = self.model_dump(mode="json", exclude_defaults=True)
        return {name: values[name] for name in always} | chosen


def spell_shape(shape: tuple[int | None, ...]) -> str:
    return "x".join("?" if size is None else str(size) for size in shape)


def split_shapes_key(key: str) -> tuple[str | None, str]:
    """The model, if the key names one, and the input."""
    found = re.fullmatch(_KEY, key, re.IGNORECASE)
    return (found[1], found[2]) if found else (None, key)


def parse_shapes(text: str) -> tuple[str, Profile]:
    """Read an item of `shapes` from `[MODEL.onnx:]INPUT=MIN,OPT,MAX`, or one shape for all."""
    found = _FLAG.fullmatch(text.strip())
    if not found or re.search(rf"[=:]{_SHAPE},|[=:]\d+(x\d+)+$", found[2]):
        raise ValueError(
            f"{text!r} is not INPUT=MIN,OPT,MAX, as in images=1x3x640x640,4x3x640x640,8x3x640x640; "
            "repeat the flag for each input"
        )
    shapes = [tuple(map(int, re.findall(r"\d+", shape))) for shape in found[3].split(",")]
    if len(shapes) not in (1, 3):
        raise ValueError(f"{text!r} has {len(shapes)} shapes; give one, or min, opt and max")
    smallest, usual, largest = shapes * (3 // len(shapes))
    if not len(smallest) == len(usual) == len(largest):
        raise ValueError(f"the shapes in {text!r} differ in their number of dimensions")
    if not all(a <= b <= c and b for a, b, c in zip(smallest, usual, largest, strict=True)):
        raise ValueError(f"in {text!r}, each dimension needs min <= opt <= max, and opt above 0")
    if math.prod(largest) > _MOST_VALUES:
        raise ValueError(f"{text!r} is too large: an input holds up to {_MOST_VALUES:,} values")
    model = found[1].replace("\\", "/") + ":" if found[1] else ""
    return model + found[2].strip(), (smallest, usual, largest)
