"""What the host needs to know of an ONNX file, and the steps that make it an engine and run it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import onnx
from google.protobuf.message import DecodeError
from numpy.typing import NDArray

from trtstack.jobs.job import Job
from trtstack.jobs.runner.tensors import DTYPES

TIMED_RUNS = 200
Shape = tuple[int, ...]
Profile = tuple[Shape, Shape, Shape]
"""The smallest, the usual and the largest shape of a dynamic input."""
Batches = dict[str, NDArray[Any]]
"""For each input, its batches along a first axis."""


class BadModel(Exception):
    """One model cannot be used. That is its own failure, and stops no other."""


@dataclass(frozen=True)
class Input:
    name: str
    dtype: str
    shape: tuple[int | None, ...]

    @property
    def dynamic(self) -> bool:
        return None in self.shape

    @property
    def spelled(self) -> str:
        return "x".join("?" if size is None else str(size) for size in self.shape)


@dataclass(frozen=True)
class OnnxFile:
    source: Path | bytes
    inputs: tuple[Input, ...] = ()
    weights: tuple[tuple[str, Path], ...] = ()
    """External weights: each file's name in the model, and its place."""
    half: bool = False
    """Some of it is fp16."""

    @property
    def feedable(self) -> bool:
        return all(tensor.dtype in DTYPES for tensor in self.inputs)


def load(source: Path | bytes) -> onnx.ModelProto:
    """The model, without its external weights."""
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


def tensors(graph: onnx.GraphProto) -> Iterator[onnx.TensorProto]:
    yield from graph.initializer
    for node in graph.node:
        for attribute in node.attribute:
            yield from [attribute.t] if attribute.HasField("t") else attribute.tensors
            for inner in [attribute.g] if attribute.HasField("g") else attribute.graphs:
                yield from tensors(inner)


def describe(source: Path | bytes) -> OnnxFile:
    graph = load(source).graph
    constants = {tensor.name for tensor in graph.initializer}
    inputs = tuple(_input(value) for value in graph.input if value.name not in constants)
    stored = list(tensors(graph))
    names = {e.value for tensor in stored for e in tensor.external_data if e.key == "location"}
    weights = tuple((name, _weights_file(source, name)) for name in sorted(names))
    half = any(tensor.data_type == onnx.TensorProto.FLOAT16 for tensor in stored)
    return OnnxFile(source, inputs, weights, half or any(i.dtype == "float16" for i in inputs))


def _input(value: onnx.ValueInfoProto) -> Input:
    tensor = value.type.tensor_type
    try:
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type).name
    except KeyError:
        raise BadModel(f"its input {value.name} is not a tensor") from None
    shape = tuple(size.dim_value if size.dim_value > 0 else None for size in tensor.shape.dim)
    return Input(value.name, dtype, shape)


def _weights_file(source: Path | bytes, name: str) -> Path:
    relative = PureWindowsPath(name)  # It knows both kinds of slash, and drives.
    if isinstance(source, bytes) or relative.anchor or ".." in relative.parts:
        raise BadModel(f"its weights, {name}, must be in or under the model's own folder")
    if not (path := source.parent / PurePosixPath(name)).is_file():
        raise BadModel(f"its weights, {name}, are missing")
    return path


def add_build(
    job: Job,
    key: str,
    model: OnnxFile,
    profiles: Mapping[str, Profile],
    workspace: int | None = None,
    keep_fp32: Sequence[str] = (),
    **plugins: Sequence[str],
) -> str:
    for name, path in model.weights:
        job.add_file(f"{key}/{name}", path)
    return job.add_step(
        f"{key}-build",
        "build",
        model=job.add_file(f"{key}/{key}.onnx", model.source),
        engine=engine_file(key),
        input_types=[tensor.dtype for tensor in model.inputs],
        half=model.half,
        shapes=dict(profiles),
        workspace=workspace,
        keep_fp32=list(keep_fp32),
        **plugins,
    )


def add_infer(
    job: Job, key: str, model: OnnxFile, batches: Batches, **plugins: Sequence[str]
) -> str:
    inputs = [
        {
            "name": tensor.name,
            "dtype": tensor.dtype,
            "shape": batches[tensor.name].shape[1:],
            "dynamic": tensor.dynamic,
            "file": job.add_file(f"{key}.input{index}.raw", batches[tensor.name].tobytes()),
        }
        for index, tensor in enumerate(model.inputs)
    ]
    return job.add_step(
        f"{key}-infer",
        "infer",
        after=f"{key}-build",
        engine=engine_file(key),
        inputs=inputs,
        batches=min(map(len, batches.values()), default=1),
        timed_runs=TIMED_RUNS,
        **plugins,
    )


def engine_file(key: str) -> str:
    return f"{key}.engine"
