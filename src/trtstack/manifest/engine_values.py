"""The options of an engine as people write them, in a manifest or after a flag.

Each function raises ValueError with a message for the user.
"""

import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Any, Literal, get_args

from trtstack.manifest.faults import Fault, nearest
from trtstack.manifest.values import line, parse_size

Precision = Literal["fp32", "fp16", "bf16", "int8"]
Shape = tuple[int, ...]
Range = tuple[Shape, Shape, Shape]
"""The smallest, the usual and the largest: of an input's shape, of its values, or of a size."""
Profile = dict[str, Range]

PRECISIONS: tuple[Precision, ...] = get_args(Precision)
LEAST_WORKSPACE, MOST_WORKSPACE = 1 << 20, 1 << 40
MOST_VALUES = 2**31 - 1
MOST_PROFILES = 32
SHAPE = r"\d+(?:\s*[xX×]\s*\d+)*"
HARDWARE_FLAGS = ("ampere_plus", "same_compute_capability")
"""TensorRT has these as levels of hardware compatibility, and not among its builder flags."""

_OTHER_PRECISIONS = {"float32": "fp32", "float16": "fp16", "half": "fp16", "bfloat16": "bf16"}
# The members of BuilderFlag in TensorRT-RTX 1.4's bindings. A later release may have more.
_FLAGS = """debug direct_io disable_compilation_cache disable_timing_cache distributive_independence
editable_timing_cache error_on_timing_cache_miss exclude_lean_runtime gpu_fallback monitor_memory
obey_precision_constraints prefer_precision_constraints refit refit_identical refit_individual
reject_empty_algorithms require_user_allocation safety_scope sparse_weights strict_nans strip_plan
tf32 version_compatible weight_streaming weightless"""
_FLAG_NAMES = {name.replace("_", ""): name for name in (*_FLAGS.split(), *HARDWARE_FLAGS)} | {
    "notf32": "no_tf32",
    "ampere+": "ampere_plus",
    "hardwarecompatible": "ampere_plus",
    "hardwarecompatibility": "ampere_plus",
    "versioncompatibility": "version_compatible",
}


@dataclass(frozen=True)
class Tolerance:
    """How far an output may be from the expected one."""

    limit: float
    relative: bool
    """Whether the limit is a share of the output's largest value."""

    def __str__(self) -> str:
        return f"{self.limit * 100:g}%" if self.relative else f"{self.limit:g}"


def _plain(value: Any) -> str:
    return unicodedata.normalize("NFKC", line(value)).strip()


def precision(value: Any) -> str:
    text = _plain(value).lower()
    if (name := _OTHER_PRECISIONS.get(text, text)) not in PRECISIONS:
        raise Fault(f"there is no precision {text!r:.40}; use {', '.join(PRECISIONS)}", value)
    return name


def tolerance(value: Any) -> Tolerance:
    """Read `1%`, a share of the largest value, or a plain number, which is a difference."""
    if isinstance(value, Tolerance):
        return value
    text = _plain(value)
    found = re.fullmatch(r"((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?) *(%?)", text[:40], re.ASCII)
    if not found or len(text) > 40:
        form = "a share of the output's largest value, such as 1%, or a difference, such as 0.05"
        raise Fault(f"{text!r:.40} is not a limit; write {form}", value)
    return Tolerance(float(found[1]) / (100 if found[2] else 1), bool(found[2]))


def workspace(value: Any) -> int:
    if not LEAST_WORKSPACE <= (found := parse_size(_plain(value))) <= MOST_WORKSPACE:
        raise Fault(f"{_plain(value)} is out of range; give 1MiB to 1TiB", value)
    return found


def flag(value: Any) -> str:
    """Read a builder flag as C++, Python or trtexec spells it. TensorRT judges an unknown one."""
    text = re.sub(r"^k(?=[A-Z])", "", re.split(r"\.|::", _plain(value))[-1].lstrip("-"))
    squashed = re.sub(r"[\s_-]", "", text).lower()
    if squashed in _FLAG_NAMES:
        return _FLAG_NAMES[squashed]
    if re.fullmatch(r"(fp|bf|int)\d+", squashed):
        raise Fault(f"`{text}` is no flag here; `precision` chooses it", value)
    if close := nearest(squashed, _FLAG_NAMES, 0.85):
        raise Fault(f"there is no flag `{text}`; did you mean `{_FLAG_NAMES[close]}`?", value)
    if not re.fullmatch(r"[A-Za-z][\w-]{0,63}", text, re.ASCII):
        raise Fault(f"{text!r:.80} is not a builder flag, such as version_compatible", value)
    return text.replace("-", "_").lower()


def flags(value: Any) -> Any:
    """Read a list of flags, or text that has commas between them. Their order says nothing."""
    items = _plain(value).split(",") if isinstance(value, str) else value
    if not isinstance(items, list | tuple):
        return value
    names = sorted(set(map(flag, items)))
    for pair in (HARDWARE_FLAGS, ("tf32", "no_tf32")):
        if set(pair) <= set(names):
            raise Fault(f"give {' or '.join(pair)}, not both", value)
    return names


def spell_shape(shape: tuple[int | None, ...]) -> str:
    return "x".join("?" if size is None else str(size) for size in shape)


def _shape(value: Any) -> Shape:
    text = "x".join(map(_plain, value)) if isinstance(value, list | tuple) else _plain(value)
    if not re.fullmatch(SHAPE, text, re.ASCII) or len(text) > 200:
        raise Fault(f"{text!r:.80} is neither a size, such as 8, nor a shape, such as 8x3", value)
    return tuple(map(int, re.findall(r"\d+", text)))


def shape_range(value: Any) -> Range:
    """Read min, opt and max, or one shape for all three."""
    if isinstance(value, dict):
        if set(value) != {"min", "opt", "max"}:
            raise Fault("expected [MIN, OPT, MAX], or the keys min, opt and max", value)
        value = [value["min"], value["opt"], value["max"]]
    items = value if isinstance(value, list | tuple) else _plain(value).split(",")
    shapes = [*map(_shape, items)]
    shown = ", ".join(map(spell_shape, shapes))[:200]
    sizes = all(len(shape) == 1 for shape in shapes)
    one_shape = f"; if it is one shape, write {shown.replace(', ', 'x')}" if sizes else ""
    if len(shapes) not in (1, 3):
        count = f"[{shown}] has {len(shapes)} shapes"
        raise Fault(f"{count}; give one, or min, opt and max{one_shape}", value)
    smallest, usual, largest = shapes * (3 // len(shapes))
    if not len(smallest) == len(usual) == len(largest):
        raise Fault(f"the shapes in [{shown}] differ in their number of dimensions", value)
    if not all(a <= b <= c and b for a, b, c in zip(smallest, usual, largest, strict=True)):
        rule = "each dimension needs min <= opt <= max, and opt above 0"
        raise Fault(f"in [{shown}], {rule}{one_shape}", value)
    if math.prod(largest) > MOST_VALUES:
        raise Fault(f"[{shown}] is too large: an input holds up to {MOST_VALUES:,} values", value)
    return smallest, usual, largest


def profiles(value: Any) -> tuple[Profile, ...]:
    """Read a mapping of names to ranges, or a list of such mappings."""
    tables = [value] if isinstance(value, dict) else value
    if not isinstance(tables, list | tuple) or not all(isinstance(one, dict) for one in tables):
        raise Fault("expected a mapping, such as {batch: [1, 8, 32]}, or a list of them", value)
    if len(tables) > MOST_PROFILES:
        raise Fault(f"there are more profiles than the limit of {MOST_PROFILES}", value)
    read = ({line(name): shape_range(one) for name, one in table.items()} for table in tables)
    return tuple(filter(None, read))
