"""Adds to a job the steps that build a model's engine and run it."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from trtstack.engines.onnx_file import OnnxFile
from trtstack.engines.spec import BuildSpec
from trtstack.jobs.job import Job

TIMED_RUNS = 200
Batches = dict[str, NDArray[Any]]
"""For each input, its batches along a first axis."""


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
