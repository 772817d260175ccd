"""Builds and runs engines with trtexec, from 7.0 on, where there are no Python bindings."""

from __future__ import annotations

import json
import re
import time
from typing import Any

from .context import Context, Document, Stop
from .programs import run_sample
from .tensors import Outputs, pack, read_input

_MOST_BATCHES = 200  # Each one is a process of its own.
_FORMATS = {"float32": "fp32", "float16": "fp16"}
_MIB = 1 << 20


def _release(context: Context) -> tuple[int, ...]:
    return tuple(int(part) for part in context.job["tensorrt"]["version"].split(".")[:2])


def program(context: Context) -> str:
    return context.program("tensorrt/bin/trtexec") if context.root else "trtexec"


def _run(context: Context, step: Document, arguments: list[str]) -> None:
    flag = "--plugins" if _release(context) < (8, 6) else "--staticPlugins"
    plugins = [f"{flag}={path}" for path in context.plugin_files(step)]
    run_sample(context, [program(context), *arguments, *plugins])


def _shapes(flag: str, shapes: dict[str, list[int]]) -> list[str]:
    specs = [f"{name}:{'x'.join(map(str, shape))}" for name, shape in shapes.items()]
    return [f"{flag}={','.join(specs)}"] if specs else []


def build_arguments(context: Context, step: Document) -> list[str]:
    release = _release(context)
    arguments = [f"--onnx={context.in_job(step['model'])}", f"--saveEngine={step['engine']}"]
    arguments.append("--buildOnly" if release < (8, 6) else "--skipInference")
    if release < (8, 0):
        arguments.append("--explicitBatch")
    if release < (8, 4):  # The default there, 16 MiB, is too little for many layers.
        arguments.append(f"--workspace={(step['workspace'] or 1024 * _MIB) // _MIB}")
    elif step["workspace"]:
        arguments.append(f"--memPoolSize=workspace:{step['workspace'] // _MIB}")
    for index, flag in enumerate(("--minShapes", "--optShapes", "--maxShapes")):
        arguments += _shapes(flag, {name: three[index] for name, three in step["shapes"].items()})
    return arguments + (_half_arguments(context, step) if step["half"] else [])


def _half_arguments(context: Context, step: Document) -> list[str]:
    release = _release(context)
    if context.job["tensorrt"]["typed"]:
        return ["--stronglyTyped"] if release < (11, 0) else []
    arguments = ["--fp16"]
    if "float16" in step["input_types"]:  # Left alone, these releases make every input fp32.
        formats = [f"{_FORMATS.get(dtype, 'int32')}:chw" for dtype in step["input_types"]]
        arguments.append(f"--inputIOFormats={','.join(formats)}")
    if step["keep_fp32"]:
        if release < (8, 4):
            raise Stop("before TensorRT 8.4, trtexec cannot keep chosen layers in fp32")
        layers = ",".join(f"{name}:fp32" for name in step["keep_fp32"])
        arguments += ["--precisionConstraints=prefer", f"--layerPrecisions={layers}"]
    return arguments


def build(context: Context, step: Document) -> Document:
    started = time.perf_counter()
    _run(context, step, build_arguments(context, step))
    engine = context.results_folder / step["engine"]
    if not engine.is_file() or not engine.stat().st_size:
        raise Stop("trtexec wrote no engine")
    return {"seconds": time.perf_counter() - started, "size": engine.stat().st_size}


def infer(context: Context, step: Document) -> Document:
    context.need_gpu()
    outputs, batches = Outputs(context, step), min(step["batches"], _MOST_BATCHES)
    dynamic = {tensor["name"]: tensor["shape"] for tensor in step["inputs"] if tensor["dynamic"]}
    for batch in range(batches):
        last = batch == batches - 1
        arguments = [
            f"--loadEngine={step['engine']}",
            f"--loadInputs={_write_inputs(context, step, batch)}",
            *_shapes("--shapes", dynamic),
            f"--iterations={step['timed_runs'] if last else 1}",
            f"--warmUp={200 if last else 0}",
            "--duration=0",
            "--exportOutput=trtexec.output.json",
            "--exportTimes=trtexec.times.json",
        ]
        if _release(context) >= (11, 0):  # Otherwise the inputs never reach the GPU.
            arguments.append("--includeDataTransfers")
        _run(context, step, arguments)
        for tensor in _take_export(context, "trtexec.output.json"):
            shape = [int(size) for size in re.findall(r"\d+", tensor["dimensions"])]
            outputs.add(tensor["name"], "float32", shape, pack("float32", tensor["values"]))
    times = [run["computeMs"] for run in _take_export(context, "trtexec.times.json")]
    return {
        "outputs": outputs.described(),
        "batches": batches,
        "times_ms": times[-step["timed_runs"] :],
    }


def _write_inputs(context: Context, step: Document, batch: int) -> str:
    """The names are relative, since trtexec would split a Windows path at its colon."""
    specs = []
    for index, tensor in enumerate(step["inputs"]):
        narrowed = tensor["dtype"] == "int64" and _release(context) < (10, 0)
        data = read_input(context, tensor, batch, "int32" if narrowed else tensor["dtype"])
        (context.results_folder / f"trtexec.input{index}").write_bytes(data)
        specs.append(f"{tensor['name']}:trtexec.input{index}")
    return ",".join(specs)


def _take_export(context: Context, name: str) -> Any:
    """Read and remove a JSON file of trtexec's, which spells odd numbers as C++ does."""
    path = context.results_folder / name
    try:
        text = path.read_text(encoding="utf-8", errors="replace")
        path.unlink()
        return json.loads(re.sub(r"(?<=[\s\[,])-?(nan(\(\w+\))?|inf)(?=[\s,\]])", "NaN", text))
    except (OSError, ValueError) as error:
        raise Stop(f"trtexec's {name} cannot be read: {error}") from None
