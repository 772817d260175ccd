"""examples/app: its image as users meet it, and its own code on a trained model."""

import importlib.util
import json
import shutil
from importlib import resources

import numpy as np
import onnxruntime
import pytest
from PIL import Image

from support.cli import trtstack
from support.docker import building, remove_stack
from support.fileserver import closed_port
from support.images import docker_run
from support.needs import REPO, need_docker, trained_model
from support.plans import small_wheel
from support.sources import edit, new_layers
from support.walkthrough import block, shell

slow = pytest.mark.slow

EXAMPLE = REPO / "examples" / "app"
IMAGE = "trtstack/detector:linux"
PERSON, BUS = 0, 5


class Model:
    """Stands where the engine does."""

    input_shape = (1, 3, 640, 640)

    def __init__(self, run):
        self.run = run

    def __call__(self, batch):
        return self.run(batch)


@pytest.fixture(scope="module")
def yolo():
    spec = importlib.util.spec_from_file_location("yolo", EXAMPLE / "app" / "yolo.py")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


def test_its_code_finds_the_bus_and_the_people(yolo):
    session = onnxruntime.InferenceSession(trained_model("yolov5n.onnx"))
    model = Model(lambda batch: session.run(None, {"images": batch})[0])
    found = yolo.detect(model, Image.open(trained_model("bus.jpg")), 0.25)
    assert [one.kind for one in found] == [PERSON, PERSON, PERSON, BUS]
    # What the engine gave on a GPU.
    assert found[3].box == pytest.approx((52, 237, 810, 775), abs=5)


def test_boxes_are_scaled_back_and_only_twins_of_one_class_merge(yolo):
    rows = [
        [320, 320, 100, 50, 0.9, 1, 0],
        [322, 320, 100, 50, 0.8, 1, 0],
        [322, 320, 100, 50, 0.7, 0, 1],
        [0, 160, 20, 20, 0.6, 1, 0],
        [500, 400, 20, 20, 0.9, 0.1, 0.1],
    ]
    model, picture = Model(lambda _: np.array([rows])), Image.new("RGB", (1280, 640))
    assert [(one.kind, one.box) for one in yolo.detect(model, picture, 0.25)] == [
        (0, (540, 270, 740, 370)),
        (1, (544, 270, 744, 370)),
        (0, (0, 0, 20, 20)),
    ]
    assert yolo.detect(model, picture, 0.95) == []


def test_its_lock_is_fresh_and_the_docs_show_its_manifest():
    trtstack("lock", "--check", "--stack", "detector.yaml", cwd=EXAMPLE)
    assert block("applications.md", "entrypoint:") in (EXAMPLE / "detector.yaml").read_text()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The project's own MNIST network stands in for a trained YOLOv5: no GPU will run it."""
    need_docker()
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("app") / "app")
    (folder / "models").mkdir()
    model = resources.files("trtstack.validate") / "data" / "mnist.onnx"
    (folder / "models" / "yolov5n.onnx").write_bytes(model.read_bytes())
    try:
        shell(block("applications.md", "trtstack build"), folder)
        yield folder
    finally:
        remove_stack("detector")


@slow
def test_the_image_runs_the_program_as_its_user_in_its_folder(workspace):
    assert docker_run(IMAGE).stdout.startswith("usage: detect.py")
    script = "whoami; pwd; touch ~/x x && echo writes; touch /app/x || echo sealed"
    shown = docker_run(IMAGE, "-c", script, options=["--entrypoint", "sh"]).stdout
    assert shown.split() == ["app", "/data", "writes", "sealed"]


@slow
def test_with_no_gpu_the_program_says_so(workspace):
    Image.new("RGB", (8, 8)).save(workspace / "bus.jpg")
    command = block("applications.md", "--gpus all").replace("--gpus all", "--pull never")
    assert shell(command, workspace, status=1).startswith("error: there is no usable GPU")


@slow
def test_push_refuses_it_while_inference_has_not_run(workspace):
    report = json.loads((workspace / "build/detector/linux/report.json").read_bytes())
    assert {c["name"]: c["status"] for c in report["checks"]}["imports"] == "passed"
    if all(check["status"] == "passed" for check in report["checks"]):
        pytest.skip("this machine has a GPU")
    with closed_port() as host:
        flags = ("--stack", "detector.yaml", "--tag", f"{host}/detector:1")
        done = trtstack("push", *flags, cwd=workspace, status=1)
    assert "not run: mnist-infer, yolov5-infer, engine-yolov5n" in done.stderr


@slow
def test_a_dockerfile_goes_on_from_it_with_pip(workspace, tmp_path):
    small_wheel(tmp_path, "hello", {"hello.py": "main = lambda: print('hi')"}, "hello = hello:main")
    (tmp_path / "Dockerfile").write_text(block("applications.md", "FROM "))
    with building("trtstack/detector:more"):
        shell("docker build --network none --tag trtstack/detector:more .", tmp_path)
    assert docker_run("trtstack/detector:more", options=["--entrypoint", "hello"]).stdout == "hi\n"


@slow
def test_one_changed_line_remakes_only_the_files_layer(workspace):
    edit(workspace / "app" / "detect.py", "the lowest score to keep", workspace.parent.as_posix())
    flags = ("--stack", "detector.yaml", "--locked", "--no-validate", "--json")
    built = trtstack("build", *flags, cwd=workspace)
    assert new_layers(built) == ["files"]
    assert workspace.parent.as_posix() in "".join(docker_run(IMAGE).stdout.split())
