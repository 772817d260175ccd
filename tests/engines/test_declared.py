"""The manifest's engines in an image, built by the real TensorRT-RTX with no GPU."""

import json
import shutil

import numpy as np
import onnx
import pytest

from support.cli import trtstack
from support.engines import dense_model, resize_model, rows, save
from support.needs import need
from support.repos import git
from support.sources import new_layers
from support.validation import answer_job, small_model
from trtstack.engines.record import read_record
from trtstack.files import sha256_file
from trtstack.sandbox import gpu

pytestmark = pytest.mark.slow

DENSE = "{name: dense, model: ../dense.onnx, shapes: {batch: [1, 2, 4]}, precision: fp16%s}"
# An image's digest follows from these bytes, so no release of trtstack may change them.
DENSE_SHA256 = "79e2ca2d933a13ea523b314da9210001699fb5bf31ddb81382670fa024af7aa7"


@pytest.fixture
def site(workspace):
    need(not gpu.present(), "this machine has a GPU")
    dense_model(workspace.folder / "dense.onnx")
    save(workspace.folder / "rows.npz", x=rows(6))
    shutil.rmtree(workspace.folder / "build", ignore_errors=True)
    workspace.add(f"engines: [{DENSE % ''}]\n")
    return workspace


def build(site, *flags, status=0):
    return site.run("build", "--locked", "--no-validate", "--json", *flags, status=status)


def test_an_engine_is_a_layer_that_only_its_own_inputs_remake(site):
    built = site.run("build", "--locked", "--json")
    checks = {check["name"]: check for check in built.json["checks"]}
    assert checks["engine-dense"]["status"] == "not_run"
    shown = site.run("run", "--", "cat", "/opt/trtstack/engines/dense.engine.json").json
    assert (shown["engine_sha256"], shown["gpu"], shown["results"]) == (DENSE_SHA256, None, {})
    sbom = json.loads((site.folder / f"build/{site.name}/linux/sbom.cdx.json").read_bytes())
    listed = {
        c["name"]: c["hashes"][0]["content"] for c in sbom["components"] if "model" in c["type"]
    }
    assert listed == {"dense.engine": DENSE_SHA256, "dense.onnx": shown["model_sha256"]}

    site.add(f"engines: [{DENSE % ', inputs: ../rows.npz, max_error: 1%'}]\n")
    assert build(site).json["digest"] == built.json["digest"]
    model = onnx.load(dense_model(site.folder / "dense.onnx", seed=3))
    model.doc_string = site.name  # A store that is kept has not seen it.
    onnx.save(model, site.folder / "dense.onnx")
    assert set(new_layers(build(site))) == {"engine-dense", "metadata"}


def test_gpu_archs_reach_the_builder_and_the_record(site):
    def engine_for(archs):
        said = site.run("engines", "--gpu-archs", archs, "--out", archs).stderr
        return read_record(site.folder / archs / "dense.engine"), said

    (turing, _), (default, said) = engine_for("75"), engine_for("90")
    assert (turing.gpu_archs, default.gpu_archs) == ([75], [])
    assert turing.engine_sha256 != default.engine_sha256 == DENSE_SHA256
    assert "cannot build for SM 90, so it builds its default engine" in said


def test_each_entry_that_cannot_be_built_says_why(site):
    resize_model(site.folder / "resize.onnx")
    small_model(site.folder / "conv.onnx")
    save(site.folder / "pictures.npz", x=np.ones((1, 3, 32, 32)))
    entries = {
        "unranged": ("resize.onnx", "a range for the values of target_hw"),
        "ranged": ("resize.onnx, shapes: {target_hw: [16x16, 32x32, 64x64]}", "not measured"),
        "two": ("dense.onnx, precision: bf16, shapes: [{batch: 1}, {batch: 8}]", "not measured"),
        "typo": ("dense.onnx, shapes: {bacth: 1}", "no dynamic input or dimension bacth; it has"),
        "node": ("conv.onnx, precision: fp16, keep_fp32: nil", "has no node named nil"),
        "flag": ("conv.onnx, flags: yet_to_come", "has no flag yet_to_come"),
        "blind": ("conv.onnx, precision: int8", "int8 is calibrated on real samples"),
        "conv": ("conv.onnx, precision: int8, inputs: ../pictures.npz", "a convolution in int8"),
        "gpu": ("dense.onnx, precision: int8, shapes: {batch: 2}, inputs: ../rows.npz", "on a GPU"),
    }
    listed = ", ".join(f"{{name: {name}, model: ../{keys}}}" for name, (keys, _) in entries.items())
    site.add(f"engines: [{listed}]\n")
    found = {row["model"]: row for row in site.run("engines", "--json", status=1).json["engines"]}
    assert [name for name, (_, said) in entries.items() if said not in found[name]["detail"]] == []
    assert [name for name, row in found.items() if row["engine"]] == ["ranged", "two"]

    site.add("engines: [{name: a, model: ../resize.onnx}]\n")
    site.run("lock", "--target", "linux")
    assert "the engine a did not build" in build(site, status=1).stderr
    site.add("engines: [{name: a, model: ../gone.onnx}]\n")
    assert "gone.onnx is not a file" in build(site, status=2).stderr


def judge(site, status=0, **answers):
    """The check of the first engine, where ONNX Runtime has stood in for a GPU elsewhere."""
    job = site.folder / "job"
    site.run("validate", "--job-out", job)
    steps = json.loads((job / "job.json").read_bytes())["steps"]
    models = {s["name"]: site.folder / "dense.onnx" for s in steps if "stack_engine" in s}
    answer_job(job, job / "results", models=models, only=models, **answers)
    checks = site.run("validate", "--results", job, "--json", status=status).json["checks"]
    return next(check for check in checks if check["name"].startswith("engine-"))


def test_the_check_holds_the_engine_to_max_error_on_the_inputs(site):
    keys = ", inputs: ../rows.npz, max_error: %s"
    site.add(f"engines: [{DENSE % (keys % 0.5)}]\n")
    check = judge(site, change=lambda values: values + 0.25)
    assert check["status"] == "passed"
    assert "within 0.25 (" in check["detail"] and "on 2 runs of its inputs" in check["detail"]

    site.add(f"engines: [{DENSE % (keys % '1%')}]\n")
    pushed = site.run("push", "--tag", "127.0.0.1:1/a:1", status=1)
    assert "about other checks; not run: engine-dense" in pushed.stderr
    check = judge(site, status=1, change=lambda values: values + 0.25)
    assert "the output y differs from ONNX Runtime's by 0.25" in check["detail"]


def test_a_stale_engine_in_files_fails_the_build_and_engines_mends_it(site):
    site.add("files: {../shipped: /engines}\n")
    flags = ("--models", "dense.onnx", "--shapes", "batch=1", "--out", "shipped")
    site.run("engines", *flags)
    build(site)
    record = site.folder / "shipped/dense.engine.json"
    record.write_text(record.read_text().replace("1.4.0.76", "1.3.0.35"))
    assert "built with TensorRT-RTX 1.3.0.35, and the stack has" in build(site, status=1).stderr
    site.run("engines", *flags)
    build(site)


def test_a_model_by_address_travels_in_a_bundle_to_the_same_digest(site, server, tmp_path):
    model = site.folder / "dense.onnx"
    url = server.add("/dense.onnx", model.read_bytes()).url
    entry = (DENSE % "").replace("../dense.onnx", f"{{url: '{url}', sha256: {sha256_file(model)}}}")
    site.add(f"engines: [{entry}]\n")
    digest = build(site, "--oci", tmp_path / "first").json["digest"]
    site.run("bundle", "--out", tmp_path / "bundle")
    there = {"cwd": site.folder, "home": tmp_path / "store", "env": {"TRTSTACK_ENGINE": "none"}}
    trtstack("bundle", "--load", tmp_path / "bundle", **there)
    flags = (
        "--locked",
        "--offline",
        "--no-validate",
        "--expect",
        digest,
        "--oci",
        tmp_path / "two",
    )
    assert "engine dense: " in trtstack("build", "--stack", site.name, *flags, **there).stderr


def test_diff_shows_an_edited_model_and_option(site):
    git(site.folder, "init", "-q")
    git(site.folder, "add", "stacks", "lockfiles", "dense.onnx")
    git(site.folder, "commit", "-qm", "first")
    assert site.run("diff").stdout == "No differences.\n"
    dense_model(site.folder / "dense.onnx", seed=1)
    site.add(f"engines: [{DENSE % ', max_error: 1%'}]\n")
    changes = site.run("diff", "--target", "linux", "--json").json["diffs"][0]["changes"]
    assert [one["name"] for one in changes] == ["engines.dense.max_error", "engines.dense.model"]
    shutil.rmtree(site.folder / ".git")
