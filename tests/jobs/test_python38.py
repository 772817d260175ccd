"""Real jobs, run by a real Python 3.8, the oldest that the runner promises to work with."""

import json
import subprocess
import sys

import pytest
from uv import find_uv_bin

from support import trtexec_stand_in
from support.validation import (
    compile_library,
    hand_made_export,
    run_checks,
    small_model,
    write_script,
)
from trtstack import process
from trtstack.engines.building import Engines
from trtstack.engines.ordering import order_files
from trtstack.engines.spec import BuildSpec, parse_shapes
from trtstack.manifest.model import Build, Command, ModelFile, TensorRT, Validate

pytestmark = pytest.mark.slow

RTX = "1.4.0.76"


@pytest.fixture(scope="module")
def python(conda_prefix):
    return conda_prefix("python=3.8") / "bin/python"


def test_a_stack_with_trtexec_passes_every_check(python, tmp_path, store):
    version = process.run([python, "--version"]).output.split()[1]
    assert version.startswith("3.8.")
    root, model = tmp_path / "root", small_model(tmp_path / "small.onnx")
    built = hand_made_export(
        root,
        store,
        {"python": version, "tensorrt": "8.2.5.1"},
        gpu=True,
        tensorrt=TensorRT(version="8.2.5.1"),
        builds=(Build.model_construct(name="own", plugins=()),),
        validation=Validate.model_construct(
            yolov5=ModelFile.model_construct(url=str(model)),
            commands=[Command(name="script", run="echo fine")],
        ),
    )
    write_script(root / "env/bin/python", f'#!/bin/sh\nexec "{python}" "$@"\n')
    start = f'exec "{sys.executable}" "{trtexec_stand_in.__file__}" 8.2.5.1 "$@"'
    write_script(root / "tensorrt/bin/trtexec", f"#!/bin/sh\n{start}\n")
    compile_library(root / "lib/libnvinfer.so.8", "int getInferLibVersion() { return 8205; }")
    compile_library(root / "own/lib/libown.so", "")
    (root / "own/trtstack-build.json").write_text('{"format": 1, "files": {"lib/libown.so": []}}')

    checks = run_checks(built)
    del checks["libraries"]
    models = [f"{name}-{step}" for name in ("mnist", "yolov5") for step in ("build", "infer")]
    names = ["versions", *models, "gpu-archs", "plugins", "script"]
    assert {name: check.status for name, check in checks.items()} == dict.fromkeys(names, "passed")
    assert checks["versions"].detail == f"Python {version}, TensorRT 8.2.5"


def test_tensorrt_rtx_builds_an_engine_outside_the_stack(python, tmp_path, store):
    site, job = tmp_path / "site", tmp_path / "job"
    install = [find_uv_bin(), "pip", "install", "-q", "--no-deps", "--python", python]
    wheels = [f"tensorrt-rtx-cu12-{part}=={RTX}" for part in ("libs", "bindings")]
    subprocess.run([*install, "--target", site, *wheels], check=True)
    tensorrt = TensorRT(version=RTX, flavor="rtx")
    built = hand_made_export(tmp_path / "root", store, {"tensorrt": RTX}, tensorrt=tensorrt)
    shapes = dict([parse_shapes("x=1x3x32x32,2x3x32x32,4x3x32x32")])
    spec = BuildSpec(precision="fp16", shapes=shapes, workspace=256 << 20)
    engines = Engines(built, order_files({"m": small_model(tmp_path / "m", "n")}, spec), tmp_path)
    assert engines.write_job(job) == []

    variables = {"PYTHONPATH": site, "LD_LIBRARY_PATH": site / "tensorrt_rtx_libs"}
    subprocess.run([python, job / "run.py"], env=variables, check=True)
    (row,) = engines.collect_job(job, tmp_path / "out")
    assert row.status == "built", row.detail
    assert (tmp_path / "out/m.engine").stat().st_size == row.size > 1000
    steps = json.loads((job / "results/results.json").read_text())["steps"]
    assert steps["versions"]["components"]["python"]["version"].startswith("3.8.")
