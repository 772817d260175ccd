"""Builds and runs engines through the Python API of TensorRT 8.5 and later, and TensorRT-RTX."""

from __future__ import annotations

import time
from typing import Any, Callable

from .bindings import import_tensorrt, require_builder
from .driver import Driver
from .job import Document, NotRun, RunningJob, Stop, precision_of
from .plugins import load_plugin
from .tensors import DTYPES, Outputs, byte_size, read_input

_FLOATS = {"FLOAT": "float32", "HALF": "float16"}  # The other types are named as numpy's are.
_WARM_UP_RUNS = 20
_MEMORY_ROUNDS = 3


def _load_plugins(job: RunningJob, trt: Any, step: Document) -> Any:
    """Register the plugins, and return a logger. What it prints goes to the step's log."""
    logger = trt.Logger(trt.Logger.WARNING)
    trt.init_libnvinfer_plugins(logger, "")
    for path in job.plugin_files(step):
        load_plugin(job, trt, path)
    return logger


def build(job: RunningJob, step: Document) -> Document:
    trt = import_tensorrt(job)
    precision, typed = precision_of(step), job.tensorrt["typed"]
    if job.tensorrt["flavor"] == "full" and job.no_gpu:
        require_builder(job)
        job.need_gpu()
    logger = _load_plugins(job, trt, step)
    started = time.perf_counter()
    builder = trt.Builder(logger)
    network = builder.create_network(_network_flags(trt, typed, precision))
    parser = trt.OnnxParser(network, logger)
    if not parser.parse_from_file(job.in_job(step["model"])):
        errors = [str(parser.get_error(index)) for index in range(parser.num_errors)]
        raise Stop("\n".join(["TensorRT cannot parse the model", *errors[:3]]))

    config = builder.create_builder_config()
    if step["workspace"]:
        config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, step["workspace"])
    if step["shapes"]:
        profile = builder.create_optimization_profile()
        for name, (smallest, usual, largest) in step["shapes"].items():
            profile.set_shape(name, smallest, usual, largest)
        config.add_optimization_profile(profile)
    if precision == "fp16" and not typed:
        config.set_flag(trt.BuilderFlag.FP16)
        if step["keep_fp32"]:
            config.set_flag(trt.BuilderFlag.OBEY_PRECISION_CONSTRAINTS)
            _keep_in_fp32(trt, network, set(step["keep_fp32"]))

    serialized = builder.build_serialized_network(network, config)
    if serialized is None:
        raise Stop("TensorRT cannot build the engine")
    size = (job.results_folder / step["engine"]).write_bytes(serialized)
    return {"seconds": time.perf_counter() - started, "size": size}


def _network_flags(trt: Any, typed: bool, precision: str) -> int:
    flags = trt.NetworkDefinitionCreationFlag
    if not typed:
        return 1 << int(flags.EXPLICIT_BATCH)
    # Only 10.x needs telling; TensorRT-RTX and 11 know no other kind of network.
    needs_telling = precision != "fp32" and hasattr(flags, "STRONGLY_TYPED")
    return 1 << int(flags.STRONGLY_TYPED) if needs_telling else 0


def _keep_in_fp32(trt: Any, network: Any, names: set[str]) -> None:
    floats = (trt.float32, trt.float16)
    for index in range(network.num_layers):
        layer = network.get_layer(index)
        outputs = [layer.get_output(slot) for slot in range(layer.num_outputs)]
        if layer.name in names and all(output.dtype in floats for output in outputs):
            layer.precision = trt.float32
            for slot in range(layer.num_outputs):
                layer.set_output_type(slot, trt.float32)


def infer(job: RunningJob, step: Document) -> Document:
    job.need_gpu()
    driver = Driver()
    stream = driver.open_stream()
    trt = import_tensorrt(job)
    runtime = trt.Runtime(_load_plugins(job, trt, step))
    engine = runtime.deserialize_cuda_engine((job.results_folder / step["engine"]).read_bytes())
    execution = None if engine is None else engine.create_execution_context()
    if execution is None:
        raise Stop("TensorRT cannot load the engine on this GPU")

    given = {tensor["name"]: tensor for tensor in step["inputs"]}
    names = [engine.get_tensor_name(index) for index in range(engine.num_io_tensors)]
    inputs = [name for name in names if engine.get_tensor_mode(name) == trt.TensorIOMode.INPUT]
    for name in inputs:
        if name not in given or engine.is_shape_inference_io(name):
            raise NotRun(f"there are no values to give to the input {name}")
        if not execution.set_input_shape(name, given[name]["shape"]):
            raise Stop(f"the engine refuses the shape {given[name]['shape']} for {name}")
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
    kind, shape = engine.get_tensor_dtype(name).name, list(execution.get_tensor_shape(name))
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
