"""`--target all`, over two releases of the real TensorRT-RTX."""

import json

import pytest
from onnx import helper

from support.cli import trtstack
from support.engines import FLOAT, dense_model
from support.manifests import write
from support.shipping import without_docker
from support.validation import write_model
from support.walkthrough import block, session, shell

NOTHING = "extends: rtx1.4-cu12.9\ntensorrt: null\ncuda: null\npython: null\n"


@pytest.mark.slow
def test_engines_names_the_release_that_first_parses_a_model(tmp_path):
    """The page's own manifest, less the two releases in the middle."""
    lines = block("comparing-releases.md", "rtx14:").splitlines(keepends=True)
    manifest = "".join(line for line in lines if "rtx15" not in line and "rtx16" not in line)
    entry = "engines: [{name: dense, model: ../dense.onnx, shapes: {batch: 1}}]\n"
    write(tmp_path, {"stacks/releases.yaml": manifest + entry})
    dense_model(tmp_path / "dense.onnx")
    kind, nodes = (FLOAT, [1, 8]), [helper.make_node("Swish", ["x"], ["y"])]
    write_model(tmp_path / "models/swish.onnx", nodes, {"x": kind}, {"y": kind}, opset=24)
    env = without_docker(tmp_path)

    command, _ = session(block("comparing-releases.md", "--target all"))
    boundary = "swish.onnx starts building in TensorRT-RTX 1.7.1.116 (rtx17); the release before is"
    assert boundary in shell(command, tmp_path, env, status=1)
    assert "| swish.onnx | rtx14 | TensorRT-RTX 1.4.0.76 | failed |" in shell(
        f"{command} --markdown", tmp_path, env, status=1
    )
    found = json.loads(shell(f"{command} --json 2>/dev/null", tmp_path, env, status=1))
    assert [one["engines"][0]["status"] for one in found["results"]] == ["failed", "skipped"]
    assert [(one["change"], one["target"]) for one in found["boundaries"]] == [
        ("starts building", "rtx17")
    ]

    said = shell(block("comparing-releases.md", "trtstack diff"), tmp_path)
    assert [line.split()[0] for line in said.splitlines()[2:]] == ["component", "wheel", "wheel"]

    flags = ("--target", "all", "--locked", "--no-validate", "--json")
    built = trtstack("build", *flags, cwd=tmp_path, env=env).json["results"]
    layers = [{one["name"]: one["digest"] for one in result["layers"]} for result in built]
    differing = [name for name in layers[0] if layers[0][name] != layers[1][name]]
    assert differing == ["tensorrt", "engine-dense", "metadata"]


@pytest.mark.slow
@pytest.mark.parametrize("task", ["build", "validate", "fetch"])
def test_one_targets_failure_stops_no_other(tmp_path, task):
    targets = "targets: {linux: null, bad: {cuda: 9.0, tensorrt: 10.13}, good: {}}"
    write(tmp_path, {"stacks/a.yaml": NOTHING + targets})
    env = without_docker(tmp_path)
    done = trtstack(task, "--target", "all", "--json", cwd=tmp_path, env=env, status=1)
    assert [(one["target"], "error" in one) for one in done.json["results"]] == [
        ("bad", True),
        ("good", False),
    ]
    assert "windows is left out" in done.stderr


@pytest.mark.slow
def test_a_target_named_all_is_that_target(tmp_path):
    write(tmp_path, {"stacks/a.yaml": NOTHING + "targets: {all: {}}"})
    flags = ("--target", "all", "--json", "--no-validate")
    assert trtstack("build", *flags, cwd=tmp_path, env=without_docker(tmp_path)).json["digest"]


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["build", "--expect", "0" * 64], 2, "--expect cannot go with --target all"),
        (["validate", "--prefix", "a"], 2, "--prefix cannot go with --target all"),
        (["fetch"], 1, "this machine can build no target"),
    ],
)
def test_what_cannot_be_done_for_all(tmp_path, words, status, said):
    flags = ("--stack", "trt8.5-cu11.8", "--target", "all")
    done = trtstack(*words, *flags, cwd=tmp_path, env=without_docker(tmp_path), status=status)
    assert said in done.stderr


def test_diff_refuses_a_target_that_the_stack_lacks(tmp_path):
    flags = ("--stack", "rtx1.4-cu12.9", "--against", "rtx1.4-cu12.9:mac")
    assert "Name one of: linux, windows" in trtstack("diff", *flags, cwd=tmp_path, status=2).stderr
