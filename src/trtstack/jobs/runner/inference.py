"""Runs engines through the Python API of TensorRT 8.5 and later, and TensorRT-RTX."""

from __future__ import annotations

import ctypes
from pathlib import Path
from typing import Any, Callable

from .bindings import import_tensorrt
from .driver import Driver
from .job import Document, NotRun, RunningJob, Stop
from .plugins import load_plugins
from .tensors import DTYPES, Outputs, byte_size, read_input

_FLOATS = {"FLOAT": "float32", "HALF": "float16"}  # The other types are named as numpy's are.
_WARM_UP_RUNS = 20
_MEMORY_ROUNDS = 3


def infer(job: RunningJob, step: Document) -> Document:
    job.need_gpu()
    driver = Driver()
    stream = driver.open_stream()
    trt = import_tensorrt(job)
    runtime = trt.Runtime(load_plugins(job, trt, step))
    if step.get("host_code"):  # A version-compatible engine carries its own runtime.
        runtime.engine_host_code_allowed = True
    engine = runtime.deserialize_cuda_engine(Path(job.engine_file(step)).read_bytes())
    execution = None if engine is None else engine.create_execution_context()
    if execution is None:
        raise Stop("TensorRT cannot load the engine on this GPU")
    if step.get("profile") and not execution.set_optimization_profile_async(
        step["profile"], stream
    ):
        raise Stop(f"the engine has no profile {step['profile']}")

    given = {tensor["name"]: tensor for tensor in step["inputs"]}
    names = [engine.get_tensor_name(index) for index in range(engine.num_io_tensors)]
    inputs = [name for name in names if engine.get_tensor_mode(name) == trt.TensorIOMode.INPUT]
    for name in inputs:
        if name not in given:
            raise NotRun(f"there are no values to give to the input {name}")
        if not execution.set_input_shape(name, given[name]["shape"]):
            raise Stop(f"the engine refuses the shape {given[name]['shape']} for {name}")
    # A shape tensor stays on the host. All of a step's batches have the same values for it.
    on_host = {}
    for name in inputs:
        if engine.get_tensor_location(name) == trt.TensorLocation.HOST:
            data = read_input(job, given[name], 0, _layout(engine, execution, name)[0])
            on_host[name] = ctypes.create_string_buffer(data)
            execution.set_tensor_address(name, ctypes.addressof(on_host[name]))
    names, inputs = ([name for name in each if name not in on_host] for each in (names, inputs))
    layouts = {name: _layout(engine, execution, name) for name in names}
    addresses = {name: driver.allocate(byte_size(*layouts[name])) for name in names}
    for name, address in addresses.items():
        execution.set_tensor_address(name, address)

    def enqueue() -> None:
        if not execution.execute_async_v3(stream):
            raise Stop("TensorRT cannot run the engine")

    outputs = Outputs(job, step)
    for batch in range(step["batches"]):
        for name in inputs:
            data = read_input(job, given[name], batch, layouts[name][0])
            driver.upload(addresses[name], data)
        driver.time(enqueue)
        for name in names:
            if name not in inputs:
                data = driver.download(addresses[name], byte_size(*layouts[name]))
                outputs.add(name, *layouts[name], data)
    measured = _measure(driver, enqueue, step["timed_runs"])
    return {"outputs": outputs.described(), "batches": step["batches"], **measured}


def _layout(engine: Any, execution: Any, name: str) -> tuple[str, list[int]]:
    try:
        kind, shape = engine.get_tensor_dtype(name).name, list(execution.get_tensor_shape(name))
    except ValueError:  # Its invalid shape has -1 dimensions. The log has the reason.
        raise Stop(f"TensorRT cannot tell the shape of {name}") from None
    if (dtype := _FLOATS.get(kind, kind.lower())) not in DTYPES:
        raise NotRun(f"{name} has the type {kind}, which cannot be compared")
    if any(size < 0 for size in shape):
        raise NotRun(f"the shape of {name} depends on the data")
    return dtype, shape


def _measure(driver: Driver, enqueue: Callable[[], None], runs: int) -> Document:
    """Time the runs, and watch GPU memory. It is shared, so every round must show a growth."""
    for _ in range(_WARM_UP_RUNS):
        driver.time(enqueue)
    growths = []
    for _ in range(_MEMORY_ROUNDS):
        before = driver.free_memory()
        times = [driver.time(enqueue) for _ in range(runs)]
        growths.append(max(0, before - driver.free_memory()))
        if not growths[-1]:
            break
    return {"times_ms": times, "memory_growth": min(growths)}
