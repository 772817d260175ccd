"""Adds the steps that build and run a model's engine to a job."""

from typing import Any

from trtstack.engines.onnx_file import Batches, OnnxFile
from trtstack.engines.spec import BuildSpec
from trtstack.jobs.job import Job

TIMED_RUNS = 200


def add_build(job: Job, key: str, model: OnnxFile, spec: BuildSpec, **details: Any) -> str:
    """Add the step `<key>-build`. Unless `spec` narrows its floats, they are the model's own."""
    if spec.precision == "int8":  # Its Q/DQ nodes say all.
        spec = spec.model_copy(update={"precision": None, "keep_fp32": ()})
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
        **({"quantised": True} if model.quantised else {}),
        **details,
    )


def add_infer(
    job: Job, key: str, model: OnnxFile, batches: Batches, number: int = 0, **details: Any
) -> str:
    """Add a step that runs the engine of `<key>-build`, or else the `job_engine` of `details`."""
    more = f"-{number}" if number else ""
    inputs = [
        {
            "name": tensor.name,
            "dtype": tensor.dtype,
            "shape": batches[tensor.name].shape[1:],
            "dynamic": tensor.dynamic,
            "file": job.add_file(f"{key}{more}.input{index}.raw", batches[tensor.name].tobytes()),
        }
        for index, tensor in enumerate(model.inputs)
    ]
    made = {} if "job_engine" in details else {"after": f"{key}-build", "engine": f"{key}.engine"}
    return job.add_step(
        f"{key}-infer{more}",
        "infer",
        **made,
        inputs=inputs,
        batches=min(map(len, batches.values()), default=1),
        timed_runs=1 if number else TIMED_RUNS,
        **details,
    )
