"""Compares TensorRT's outputs with ONNX Runtime's for the same inputs."""

import math
import statistics
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from trtstack.engines.onnx_file import BadModel, Batches, OnnxFile
from trtstack.errors import BadInput
from trtstack.jobs.results import RUN_AGAIN, Output, StepResult

Floats = NDArray[np.float64]
_CPU_RUNS, _CPU_SECONDS = 20, 2.0


@dataclass(frozen=True)
class Pair:
    """One output, with its batches along a first axis."""

    name: str
    found: Floats
    expected: Floats

    @property
    def errors(self) -> Floats:
        """Each value's distance from the expected one: infinite where only one is a number."""
        with np.errstate(invalid="ignore"):
            errors = np.nan_to_num(np.abs(self.found - self.expected), nan=np.inf, posinf=np.inf)
        alike = (self.found == self.expected) | (np.isnan(self.found) & np.isnan(self.expected))
        return np.where(alike, 0.0, errors)

    @property
    def error(self) -> float:
        return float(self.errors.max(initial=0))

    @property
    def relative_error(self) -> float:
        """The largest error, as a share of the largest expected value."""
        largest = np.abs(self.expected).max(initial=0, where=np.isfinite(self.expected))
        return self.error / (float(largest) or 1.0)


def latency(step: StepResult) -> tuple[float, float]:
    """The median and the 99th percentile of the GPU's times."""
    median, slow = np.percentile(step.times_ms or [math.nan], [50, 99])
    return float(median), float(slow)


def compare(
    model: OnnxFile, batches: Batches, step: StepResult, folder: Path
) -> tuple[list[Pair], float]:
    """Pair each output with ONNX Runtime's, and give its time in ms. Raises BadModel."""
    if not 0 < step.batches <= min(map(len, batches.values()), default=1):
        raise BadInput(f"the results in {folder} are damaged", RUN_AGAIN)
    feeds = [
        {name: data[index, ...] for name, data in batches.items()} for index in range(step.batches)
    ]
    expected, cpu_ms = _run(model, feeds)
    outputs = {output.name: output for output in step.outputs}
    pairs = []
    for name, wanted in expected.items():
        if name not in outputs:
            raise BadModel(f"the engine has no output {name}")
        found = _read(folder, outputs[name], step.batches)
        if found.squeeze().shape != wanted.squeeze().shape:
            raise BadModel(f"{name} has the shape {found.shape[1:]}, not {wanted.shape[1:]}")
        pairs.append(Pair(name, found.reshape(wanted.shape), wanted))
    return pairs, cpu_ms


def _read(folder: Path, output: Output, batches: int) -> Floats:
    path, shape = folder / output.file, (batches, *output.shape)
    size = math.prod(shape) * np.dtype(output.dtype).itemsize
    if not path.is_file() or path.stat().st_size != size:
        raise BadInput(f"{path} is missing or incomplete", RUN_AGAIN)
    with np.errstate(invalid="ignore"):
        return np.fromfile(path, output.dtype).reshape(shape).astype(np.float64)


def _run(model: OnnxFile, feeds: list[dict[str, Any]]) -> tuple[dict[str, Floats], float]:
    import onnxruntime  # noqa: PLC0415 (onnxruntime)

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    source = model.source if isinstance(model.source, bytes) else str(model.source)
    try:
        session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
        runs = [session.run(None, feed) for feed in feeds]
    except Exception as error:  # Its error classes share no base of their own.
        raise BadModel(f"ONNX Runtime cannot run the model: {str(error).strip()}") from None
    times: list[float] = []
    while len(times) < _CPU_RUNS and sum(times) < _CPU_SECONDS:
        started = time.perf_counter()
        session.run(None, feeds[0])
        times.append(time.perf_counter() - started)
    expected = {
        output.name: np.array([run[index] for run in runs], np.float64)
        for index, output in enumerate(session.get_outputs())
    }
    return expected, statistics.median(times) * 1000
