"""What the user asks of the engines, and how `--shapes` is written."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from trtstack.jobs.onnx_file import BadModel, Input, OnnxFile, Profile, Shape

PRECISIONS = ("fp32", "fp16")
_MOST_VALUES = 2**31 - 1
_SHAPE = r"\d+(?:\s*[xX×]\s*\d+)*"
# An input's name may hold a colon, as TensorFlow's do, so the shapes follow the last mark.
_SPEC = re.compile(rf"(?:(.+?\.onnx):)?(.+)[=:]\s*({_SHAPE}(?:\s*,\s*{_SHAPE})*)", re.IGNORECASE)


@dataclass(frozen=True)
class Shapes:
    model: str | None
    """None is every model that has a dynamic input of this name."""
    input: str
    profile: Profile


@dataclass(frozen=True)
class Options:
    precision: str | None = None
    """None leaves each model as it is."""
    keep_fp32: tuple[str, ...] = ()
    shapes: tuple[Shapes, ...] = ()
    workspace: int | None = None
    plugins: tuple[Path, ...] = ()


def parse_shapes(text: str) -> Shapes:
    """`[MODEL.onnx:]INPUT=MIN,OPT,MAX`, or one shape for all three."""
    found = _SPEC.fullmatch(text.strip())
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
    model = found[1] and found[1].replace("\\", "/")
    return Shapes(model, found[2].strip(), (smallest, usual, largest))


def shapes_for(name: str, model: OnnxFile, given: Sequence[Shapes]) -> dict[str, Shapes]:
    """For each dynamic input. Shapes that name the model win over those that do not."""
    chosen = {}
    for tensor in (tensor for tensor in model.inputs if tensor.dynamic):
        fitting = [one for one in given if one.input == tensor.name and one.model in (None, name)]
        if not fitting:
            raise BadModel(
                f"its input {tensor.name} is dynamic ({tensor.spelled}); "
                f"add --shapes {tensor.name}=MIN,OPT,MAX"
            )
        chosen[tensor.name] = shapes = max(reversed(fitting), key=lambda one: bool(one.model))
        if not all(_fits(tensor, shape) for shape in shapes.profile):
            raise BadModel(
                f"--shapes does not fit its input {tensor.name}, which is {tensor.spelled}; "
                f"for this model alone, write --shapes {name}:{tensor.name}=MIN,OPT,MAX"
            )
    return chosen


def _fits(tensor: Input, shape: Shape) -> bool:
    return len(shape) == len(tensor.shape) and all(
        fixed in (None, size) for fixed, size in zip(tensor.shape, shape, strict=True)
    )
