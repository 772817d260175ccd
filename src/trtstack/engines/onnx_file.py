"""Reads what a build must know of an ONNX file: its inputs, its weights and its precision."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import onnx
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from trtstack.engines.record import join_model_hashes
from trtstack.files import sha256_file
from trtstack.manifest.engine_values import Precision, Shape, spell_shape

Batches = dict[str, NDArray[Any]]
"""For each input of a model, its batches along a first axis."""
# The inputs, by their places, from whose values an operator takes the shape of its output.
_SHAPE_SLOTS = {
    "ConstantOfShape": (0,),
    "Expand": (1,),
    "Pad": (1,),
    "Range": (0, 1, 2),
    "Reshape": (1,),
    "Resize": (3,),
    "Slice": (1, 2, 4),
    "Tile": (1,),
}
_MOST_DIMENSIONS = 64


class BadModel(Exception):
    """One model cannot be used. That is its own failure, and stops no other."""


@dataclass(frozen=True)
class Input:
    name: str
    dtype: str
    shape: tuple[int | None, ...]
    dimensions: tuple[str, ...] = ()
    """The name of each dimension, which is empty where it has none."""

    @property
    def named_shape(self) -> tuple[str, ...]:
        return self.dimensions or ("",) * len(self.shape)

    @property
    def count(self) -> int:
        """How many values it has, if it is not dynamic."""
        return math.prod(size or 0 for size in self.shape)

    @property
    def may_hold_a_shape(self) -> bool:
        """Whether it has the type and the shape of what TensorRT calls a shape tensor."""
        is_short = len(self.shape) <= 1 and 0 < self.count <= _MOST_DIMENSIONS
        return is_short and self.dtype in ("int32", "int64")

    @property
    def dynamic(self) -> bool:
        return None in self.shape

    @property
    def spelled(self) -> str:
        return spell_shape(self.shape)

    def fits(self, shape: Shape) -> bool:
        return len(shape) == len(self.shape) and all(
            fixed in (None, size) for fixed, size in zip(self.shape, shape, strict=True)
        )


@dataclass(frozen=True)
class OnnxFile:
    source: Path | bytes
    inputs: tuple[Input, ...] = ()
    weights: tuple[tuple[str, Path], ...] = ()
    """External weights: each file's name in the model, and its place."""
    precision: Precision = "fp32"
    """The narrowest float that any of it has."""
    outputs: tuple[str, ...] = ()
    quantised: frozenset[str] = frozenset()
    """If it has Q/DQ nodes, their operator and those that follow them."""
    shape_inputs: tuple[str, ...] = ()
    """The inputs whose values decide a shape."""


def node_name(node: onnx.NodeProto) -> str:
    return node.name or node.output[0]


def hash_model(path: Path, file: OnnxFile) -> str:
    """The hash of the file, or of it and its external weights."""
    digest, *weights = map(sha256_file, [path, *(place for _, place in file.weights)])
    return join_model_hashes(digest, weights)


def load(source: Path | bytes) -> onnx.ModelProto:
    """Parse the model, without its external weights."""
    try:
        data = source if isinstance(source, bytes) else source.read_bytes()
    except OSError as error:
        raise BadModel(f"cannot be read: {error.strerror}") from None
    if data.startswith(b"version https://git-lfs"):
        raise BadModel("a Git LFS pointer, not a model; run `git lfs pull`")
    try:
        model = onnx.load_model_from_string(data)
    except DecodeError:
        raise BadModel("not an ONNX model, or one that was cut short") from None
    if not model.graph.output:
        raise BadModel("not an ONNX model: it has no outputs")
    return model


def _tensors(graph: onnx.GraphProto) -> Iterator[onnx.TensorProto]:
    yield from graph.initializer
    for node in graph.node:
        for attribute in node.attribute:
            yield from [attribute.t] if attribute.HasField("t") else attribute.tensors
            for inner in [attribute.g] if attribute.HasField("g") else attribute.graphs:
                yield from _tensors(inner)


def describe(source: Path | bytes) -> OnnxFile:
    graph = load(source).graph
    constants = {tensor.name for tensor in graph.initializer}
    inputs = tuple(_input(value) for value in graph.input if value.name not in constants)
    stored = list(_tensors(graph))
    names = {e.value for tensor in stored for e in tensor.external_data if e.key == "location"}
    weights = tuple((name, _weights_file(source, name)) for name in sorted(names))
    types = {tensor.data_type for tensor in stored}
    has_fp16 = onnx.TensorProto.FLOAT16 in types or any(i.dtype == "float16" for i in inputs)
    deciding = _find_shape_sources(graph)
    return OnnxFile(
        source,
        inputs,
        weights,
        "fp16" if has_fp16 else "bf16" if onnx.TensorProto.BFLOAT16 in types else "fp32",
        tuple(value.name for value in graph.output),
        _find_quantised(graph),
        tuple(one.name for one in inputs if one.may_hold_a_shape and one.name in deciding),
    )


def _find_quantised(graph: onnx.GraphProto) -> frozenset[str]:
    restored = {node.output[0] for node in graph.node if node.op_type == "DequantizeLinear"}
    readers = {node.op_type for node in graph.node if restored.intersection(node.input)}
    return frozenset(readers | {"DequantizeLinear"} if restored else ())


def _find_shape_sources(graph: onnx.GraphProto) -> set[str]:
    """The tensors whose values go into a shape."""
    found: set[str] = set()
    for node in reversed(graph.node):
        if node.op_type not in ("Shape", "Size") and found.intersection(node.output):
            found.update(node.input)
        slots = _SHAPE_SLOTS.get(node.op_type, ())
        found.update(name for slot, name in enumerate(node.input) if slot in slots)
    return found


def _input(value: onnx.ValueInfoProto) -> Input:
    tensor = value.type.tensor_type
    try:
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type).name
    except KeyError:
        raise BadModel(f"its input {value.name} is not a tensor") from None
    shape = tuple(size.dim_value if size.dim_value > 0 else None for size in tensor.shape.dim)
    return Input(value.name, dtype, shape, tuple(size.dim_param for size in tensor.shape.dim))


def _weights_file(source: Path | bytes, name: str) -> Path:
    relative = PureWindowsPath(name)  # It knows both kinds of slash, and drives.
    if isinstance(source, bytes) or relative.anchor or ".." in relative.parts:
        raise BadModel(f"its weights, {name}, must be in or under the model's own folder")
    if not (path := source.parent / PurePosixPath(name)).is_file():
        raise BadModel(f"its weights, {name}, are missing")
    return path
