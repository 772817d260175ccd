"""Compares TensorRT's outputs with ONNX Runtime's for the same inputs."""

import math
import statistics
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from trtstack.engines.onnx_file import BadModel, Batches, OnnxFile
from trtstack.errors import BadInput
from trtstack.jobs.results import RUN_AGAIN, Output, StepResult

Floats = NDArray[np.float64]
Batch = TypeVar("Batch")
_CPU_RUNS, _CPU_SECONDS = 20, 2.0


class NoReference(BadModel):
    """There is nothing to compare an engine's outputs with. That is no fault of the engine's."""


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
    indexes = take_done(range(min(map(len, batches.values()), default=1)), step, folder)
    feeds = [{name: data[index, ...] for name, data in batches.items()} for index in indexes]
    answers, cpu_ms = run_on_cpu(model, feeds)
    pairs = [pair_up(name, [one[name] for one in answers], step, folder) for name in answers[0]]
    return pairs, cpu_ms


def take_done(batches: Sequence[Batch], step: StepResult, folder: Path) -> Sequence[Batch]:
    """The batches that a step has run. trtexec may leave out the last."""
    if not 0 < step.batches <= len(batches):
        raise BadInput(f"the results in {folder} are damaged", RUN_AGAIN)
    return batches[: step.batches]


def pair_up(name: str, expected: Sequence[NDArray[Any]], step: StepResult, folder: Path) -> Pair:
    """Pair an output of a step with the values that are expected of each of its batches."""
    if not (output := next((one for one in step.outputs if one.name == name), None)):
        raise BadModel(f"the engine has no output {name}")
    found = _read(folder, output, step.batches)
    for one in expected:
        if one.squeeze().shape != found[0].squeeze().shape:
            raise BadModel(f"{name} has the shape {found.shape[1:]}, not {one.shape}")
    wanted = np.array(expected, np.float64)
    return Pair(name, found.reshape(wanted.shape), wanted)


def _read(folder: Path, output: Output, batches: int) -> Floats:
    path, shape = folder / output.file, (batches, *output.shape)
    size = math.prod(shape) * np.dtype(output.dtype).itemsize
    if not path.is_file() or path.stat().st_size != size:
        raise BadInput(f"{path} is missing or incomplete", RUN_AGAIN)
    with np.errstate(invalid="ignore"):
        return np.fromfile(path, output.dtype).reshape(shape).astype(np.float64)


def run_on_cpu(model: OnnxFile, feeds: Sequence[Batches]) -> tuple[list[Batches], float]:
    """ONNX Runtime's outputs for each feed, and its time for the first in ms."""
    import onnxruntime  # noqa: PLC0415 (onnxruntime)

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    source = model.source if isinstance(model.source, bytes) else str(model.source)
    try:
        session = onnxruntime.InferenceSession(source, options, ["CPUExecutionProvider"])
        runs = [session.run(None, feed) for feed in feeds]
    except Exception as error:  # Its error classes share no base of their own.
        raise NoReference(f"ONNX Runtime cannot run the model: {str(error).strip()}") from None
    times: list[float] = []
    while len(times) < _CPU_RUNS and sum(times) < _CPU_SECONDS:
        started = time.perf_counter()
        session.run(None, feeds[0])
        times.append(time.perf_counter() - started)
    names = [output.name for output in session.get_outputs()]
    answers = [dict(zip(names, map(np.asarray, run), strict=True)) for run in runs]
    return answers, statistics.median(times) * 1000
