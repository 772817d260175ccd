"""BuildSpec, the one description of how an engine is built, and the syntax of `--shapes`."""

import re
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from trtstack.manifest.engine_values import (
    LEAST_WORKSPACE,
    MOST_WORKSPACE,
    SHAPE,
    Precision,
    Profile,
    Range,
    Tolerance,
    shape_range,
    spell_shape,
)
from trtstack.manifest.model import Engine

_KEY = r"(?:(.+?\.onnx):)?(.+)"
# An input's name may hold a colon, as TensorFlow's do, so the shapes follow the last mark.
_FLAG = re.compile(rf"{_KEY}[=:]\s*({SHAPE}(?:\s*,\s*{SHAPE})*)", re.IGNORECASE)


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
    shapes: Profile = {}
    """By a dimension's name, by `INPUT`, or by `MODEL.onnx:NAME` for one model of several."""
    more_shapes: tuple[Profile, ...] = ()
    """The profiles after the first."""
    workspace: int | None = Field(default=None, ge=LEAST_WORKSPACE, le=MOST_WORKSPACE)
    flags: tuple[str, ...] = ()
    gpu_archs: tuple[int, ...] = ()
    """The SMs that TensorRT-RTX builds for. None gives its default engine."""
    calibration: str | None = None
    """The hash of the inputs, where they decide how the model is quantised."""
    plugins: tuple[Path, ...] = Field(default=(), exclude=True)
    """Steps and records hold these apart from the options, with the stack's own."""
    inputs: Path | None = Field(default=None, exclude=True)
    """This and the next judge an engine, and do not change it."""
    max_error: Tolerance | None = Field(default=None, exclude=True)

    @classmethod
    def of(cls, entry: Engine) -> Self:
        """The options of a manifest's entry. Each key fills the field of its name."""
        given = {name: value for name, value in entry if name in cls.model_fields}
        first, *more = entry.shapes or [{}]
        return cls.model_validate(given | {"shapes": first, "more_shapes": more})

    @property
    def profiles(self) -> tuple[Profile, ...]:
        return self.shapes, *self.more_shapes

    def step_options(self) -> dict[str, Any]:
        options = self._dump(always=("shapes", "workspace", "keep_fp32"))
        if self.precision in ("fp32", "fp16"):  # `half` says it.
            del options["precision"]
        return {"half": self.precision == "fp16", **options}

    def record_options(self) -> dict[str, Any]:
        options = self._dump(always=("precision", "keep_fp32", "shapes", "workspace"))
        first, *more = (
            {name: [*map(spell_shape, three)] for name, three in profile.items()}
            for profile in self.profiles
        )
        return options | {"shapes": first} | ({"more_shapes": more} if more else {})

    def _dump(self, always: tuple[str, ...]) -> dict[str, Any]:
        values = self.model_dump(mode="json")
        chosen = self.model_dump(mode="json", exclude_defaults=True)
        return {name: values[name] for name in always} | chosen


def split_shapes_key(key: str) -> tuple[str | None, str]:
    """The model, if the key names one, and the input or the dimension."""
    found = re.fullmatch(_KEY, key, re.IGNORECASE)
    return (found[1], found[2]) if found else (None, key)


def parse_shapes(text: str) -> tuple[str, Range]:
    """Read an item of `shapes` from `[MODEL.onnx:]NAME=MIN,OPT,MAX`, or one shape for all."""
    found = _FLAG.fullmatch(text.strip())
    if not found or re.search(rf"[=:]{SHAPE},|[=:]\d+(x\d+)+$", found[2]):
        raise ValueError(
            f"{text!r} is not INPUT=MIN,OPT,MAX, as in images=1x3x640x640,4x3x640x640,8x3x640x640; "
            "repeat the flag for each input"
        )
    model = found[1].replace("\\", "/") + ":" if found[1] else ""
    return model + found[2].strip(), shape_range(found[3])
