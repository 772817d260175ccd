"""Small models, libraries and exports for the tests of validation and engines."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from support.needs import need
from trtstack.checks import Check
from trtstack.jobs.built_stack import ExportedStack
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target
from trtstack.validate.suite import Suite

PYTHON = ".".join(map(str, sys.version_info[:3]))
DRIVER = """
#include <string.h>
int cuInit(unsigned flags) { return 0; }
int cuDeviceGet(int *device, int index) { *device = 0; return 0; }
int cuDeviceGetName(char *name, int size, int device) { strcpy(name, "Stand-in"); return 0; }
int cuDeviceGetAttribute(int *to, int which, int device) { *to = which == 75 ? 8 : 6; return 0; }
"""
NO_DEVICE = """
int cuInit(unsigned flags) { return 100; }
int cuGetErrorName(int status, const char **name) { *name = "CUDA_ERROR_NO_DEVICE"; return 0; }
"""


def compile_library(path, source, *flags):
    need(shutil.which("gcc"), "gcc is not installed")
    path.parent.mkdir(parents=True, exist_ok=True)
    argv = ["gcc", "-shared", "-fPIC", "-x", "c", "-", "-x", "none", "-o", path, *flags]
    subprocess.run(argv, input=source.encode(), check=True)
    return path


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


class HandMade(ExportedStack):
    def libraries_check(self):
        return Check("libraries", "not_run", "the doctor has tests of its own")


def hand_made_export(root, store, versions=None, gpu=False, **keys):
    """An export around this machine's Python, without its packages.

    Libraries go in lib/ and modules in site/. The driver is a stand-in that names a GPU or none.
    """
    versions = {"python": PYTHON} if versions is None else versions
    root.mkdir(parents=True, exist_ok=True)
    about = {"format": 1, "stack": "sample", "target": "linux", "platform": "linux-64"}
    about |= {"versions": versions, "search": {"programs": ["env/bin"], "libraries": ["lib"]}}
    (root / "stack.json").write_text(json.dumps(about))
    values = {"TRTSTACK_ROOT": root, "LD_LIBRARY_PATH": root / "lib", "PYTHONPATH": root / "site"}
    lines = [f"export {name}={shlex.quote(str(value))}\n" for name, value in values.items()]
    (root / "activate.sh").write_text("".join(lines))
    if "python" in versions:
        write_script(root / "env/bin/python", f'#!/bin/sh\nexec "{base_python()}" "$@"\n')
    compile_library(root / "lib/libcuda.so.1", DRIVER if gpu else NO_DEVICE)
    target = Target(stack="sample").model_copy(update=keys)
    return HandMade(target, Lock("linux-64", versions), store, root)


def base_python():
    return Path(sys.executable).resolve()


def run_checks(built, **options):
    checks = Suite(built).run(built.prefix.parent / "build", **options)
    return {check.name: check for check in checks}


def write_model(path, nodes, inputs, outputs, weights=None, opset=13, **saving):
    """`inputs` and `outputs` map names to (type, shape)."""
    graph = helper.make_graph(
        nodes,
        path.stem,
        [helper.make_tensor_value_info(name, *kind) for name, kind in inputs.items()],
        [helper.make_tensor_value_info(name, *kind) for name, kind in outputs.items()],
        [numpy_helper.from_array(np.asarray(v), name) for name, v in (weights or {}).items()],
    )
    domains = {node.domain for node in nodes if node.domain}
    opsets = [helper.make_opsetid("", opset), *(helper.make_opsetid(d, 1) for d in domains)]
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=opsets), path, **saving)
    return path


def small_model(path, batch=1, dtype=np.float32, seed=0, external=False):
    """One convolution, and some decoding after it."""
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    weight = np.random.default_rng(seed).normal(0, 0.2, (64, 3, 3, 3)).astype(dtype)
    nodes = [
        helper.make_node("Conv", ["x", "weight"], ["features"], "conv"),
        helper.make_node("Sigmoid", ["features"], ["odds"], "decode/sigmoid"),
        helper.make_node("Mul", ["odds", "scale"], ["y"], "decode/scale"),
    ]
    return write_model(
        path,
        nodes,
        {"x": (kind, [batch, 3, 32, 32])},
        {"y": (kind, [batch, 64, 30, 30])},
        {"weight": weight, "scale": dtype(640)},
        save_as_external_data=external,
        location=f"{path.stem}.bin",
    )


def plugin_model(path, shape=(1, 4)):
    node = helper.make_node("NoSuchPlugin", ["x"], ["y"], "custom", domain="acme")
    kind = (TensorProto.FLOAT, shape)
    return write_model(path, [node], {"x": kind}, {"y": kind})


def answer_job(job, results, change=None, models=None, only=None, **measured):
    """Write the results that a GPU machine would, with ONNX Runtime in TensorRT's place.

    `change` alters each output, and `models` maps a step's model to another to run for it.
    With `only`, no other step runs an engine.
    """
    document = json.loads((job / "job.json").read_text())
    results.mkdir(parents=True, exist_ok=True)
    tensorrt = {"status": "done", "version": document["tensorrt"]["version"]}
    by_name, steps = {step["name"]: step for step in document["steps"]}, {}
    for name, step in by_name.items():
        answer = {"status": "not_run", "detail": "the job ran outside the stack"}
        if step["kind"] == "versions":
            answer = {"status": "done", "components": {"tensorrt": tensorrt}}
        elif step["kind"] == "build":
            (results / step["engine"]).write_bytes(b"stand-in")
            answer = {"status": "done", "seconds": 1.0, "size": 8}
        elif step["kind"] == "infer" and name in (only or by_name):
            model = (models or {}).get(name) or job / by_name[step["after"]]["model"]
            answer = {"status": "done", "batches": step["batches"], "memory_growth": 0}
            answer["outputs"] = _outputs(job, results, step, model, change or (lambda x: x))
            answer |= {"times_ms": [1.0] * 197 + [5.0] * 3, **measured}
        steps[name] = answer
    gpu = {"name": "Stand-in", "sm": 86}
    answers = {"format": 1, "job": document["id"], "inside": False, "gpu": gpu, "steps": steps}
    (results / "results.json").write_text(json.dumps(answers))
    return results


def _outputs(job, results, step, model, change):
    session = onnxruntime.InferenceSession(model)
    inputs = {
        one["name"]: np.fromfile(job / one["file"], one["dtype"]).reshape(-1, *one["shape"])
        for one in step["inputs"]
    }
    feeds = [{name: data[i] for name, data in inputs.items()} for i in range(step["batches"])]
    runs = [session.run(None, feed) for feed in feeds]
    outputs = []
    for index, output in enumerate(session.get_outputs()):
        values, file = change(np.array([run[index] for run in runs])), f"{step['name']}.{index}.raw"
        values.tofile(results / file)
        layout = {"dtype": values.dtype.name, "shape": values.shape[1:]}
        outputs.append({"name": output.name, "file": file, **layout})
    return outputs
