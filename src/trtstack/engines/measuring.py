"""Adds the steps that build and run a model's engine to a job, and reads their results as a row."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from trtstack.engines import reference
from trtstack.engines.onnx_file import BadModel, Batches, OnnxFile
from trtstack.engines.spec import BuildSpec, Profile
from trtstack.jobs.job import Job
from trtstack.jobs.results import Results
from trtstack.jobs.runner.tensors import DTYPES

TIMED_RUNS = 200


@dataclass(frozen=True)
class Row:
    model: str
    status: Literal["built", "skipped", "failed", "not_run"]
    detail: str = ""
    engine: str | None = None
    build_seconds: float | None = None
    size: int | None = None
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


def seeded_bytes(seed: str, *shape: int) -> NDArray[np.uint8]:
    """Noise from a hash, which unlike numpy's generators is the same in every release."""
    data = hashlib.shake_128(seed.encode()).digest(math.prod(shape))
    return np.frombuffer(data, np.uint8).reshape(shape)


def sample_inputs(model: OnnxFile, profiles: Mapping[str, Profile]) -> Batches | None:
    """One seeded batch: floats from 0 to 1, bytes, and otherwise 0 or 1, which index safely."""
    if any(tensor.dtype not in DTYPES for tensor in model.inputs):
        return None
    batches: Batches = {}
    for tensor in model.inputs:
        shape = profiles[tensor.name][1] if tensor.dynamic else [n or 1 for n in tensor.shape]
        noise = seeded_bytes(tensor.name, 1, *shape)
        if tensor.dtype.startswith("float"):
            batches[tensor.name] = noise.astype(tensor.dtype) / 256
        else:
            mask = 255 if tensor.dtype == "uint8" else 1
            batches[tensor.name] = (noise & mask).astype(tensor.dtype)
    return batches


def measure(name: str, model: OnnxFile, key: str, batches: Batches | None, results: Results) -> Row:
    """Make a model's row. Its error is against the user's file, before any change of precision."""
    build = results.steps[f"{key}-build"]
    if build.status != "done":
        return Row(name, build.status, build.detail)
    row = Row(name, "built", build_seconds=build.seconds, size=build.size)
    if batches is None:
        return replace(row, detail="not measured: no values can be made for its inputs' types")
    run = results.steps[f"{key}-infer"]
    if run.status == "failed":
        return Row(name, "failed", f"the engine builds but does not run: {run.detail}")
    if run.status == "not_run":
        return replace(row, detail=f"not measured: {run.detail}")
    gpu = results.gpu.name if results.gpu else None
    median, slow = reference.latency(run)
    row = replace(row, gpu=gpu, median_ms=median, p99_ms=slow)
    try:
        pairs, cpu_ms = reference.compare(model, batches, run, results.folder)
    except BadModel as error:
        return replace(row, detail=f"not compared: {error}")
    row = replace(row, cpu_ms=cpu_ms, speedup=cpu_ms / median if median else None)
    error_size = max(pair.error for pair in pairs)
    if math.isinf(error_size):
        detail = "gives NaN or infinity where ONNX Runtime does not; see --keep-fp32"
        return replace(row, detail=detail)
    relative = max(pair.relative_error for pair in pairs)
    return replace(row, max_error=error_size, relative_error=relative)


def add_build(
    job: Job, key: str, model: OnnxFile, spec: BuildSpec, **plugins: Sequence[str]
) -> str:
    """Add the step `<key>-build`. Unless `spec` narrows it, the precision is the model's own."""
    if spec.precision in (None, "fp32"):
        spec = spec.model_copy(update={"precision": model.precision})
    for name, path in model.weights:
        job.add_file(f"{key}/{name}", path)
    return job.add_step(
        f"{key}-build",
        "build",
        model=job.add_file(f"{key}/{key}.onnx", model.source),
        engine=f"{key}.engine",
        input_types=[tensor.dtype for tensor in model.inputs],
        **spec.step_options(),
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
        engine=f"{key}.engine",
        inputs=inputs,
        batches=min(map(len, batches.values()), default=1),
        timed_runs=TIMED_RUNS,
        **plugins,
    )
