"""The `engine-<name>` check, on results as a GPU machine writes them."""

import json

import numpy as np
import onnxruntime
import pytest

from support.engines import dense_model, rows, save
from support.manifests import target_of
from support.validation import PYTHON, answer_job, hand_made_export, plugin_model
from trtstack.engines import declared
from trtstack.engines.record import write_record
from trtstack.files import sha256_file
from trtstack.jobs.job import Job
from trtstack.jobs.results import read_results
from trtstack.validate import engine_checks


@pytest.fixture
def check(tmp_path, own_store):
    """`model` is the manifest's. What ran is always the dense one."""
    ran = dense_model(tmp_path / "dense.onnx")

    def run(keys, model=ran, spoil=None, edit=None, gpu=None, **answers):
        entry = f"{{name: e, model: {model}, {keys}}}"
        target = target_of(f"{{tensorrt: 10.13.3.9, engines: [{entry}]}}")
        versions = {"python": PYTHON, "tensorrt": "10.13.3.9"}
        own = {"tensorrt": target.tensorrt, "engines": target.engines}
        built = hand_made_export(tmp_path / "root", own_store, versions, **own)
        (engine := built.prefix / "engines/e.engine").parent.mkdir(exist_ok=True)
        engine.write_bytes(b"an engine")
        made = (target.engines[0], target, built.lock, sha256_file(engine), {}, gpu)
        write_record(engine, declared.make_record(*made))
        if spoil:
            spoil(engine)
        (planned,) = engine_checks.plan(job := Job(built))
        job.write(folder := tmp_path / "job")
        answer_job(
            folder, folder / "results", models={s["name"]: ran for s in job.steps}, **answers
        )
        if edit:
            document = json.loads((file := folder / "results/results.json").read_bytes())
            edit(document["steps"])
            file.write_text(json.dumps(document))
        return planned.check(read_results(folder, job)), job.steps

    return run


def test_with_no_inputs_or_limit_it_says_so_and_still_has_a_limit(check):
    passed, _ = check("shapes: {batch: 2}")
    assert passed.status == "passed"
    assert "on noise, for want of `inputs`, and max_error is 2%" in passed.detail
    failed, _ = check("shapes: {batch: 2}", change=lambda values: values * 1.03)
    assert failed.status == "failed" and "That is the default" in failed.detail
    failed, _ = check("shapes: {batch: 2}, max_error: 999", change=lambda values: values * np.nan)
    assert failed.status == "failed" and "NaN" in failed.detail


def test_each_sample_runs_in_each_profile_that_takes_it(check, tmp_path):
    for count in (1, 3):
        save(tmp_path / f"data/{count}.npz", x=rows(count))
    keys = f"inputs: {tmp_path}/data, shapes: [{{batch: 1}}, {{batch: [1, 2, 4]}}, {{batch: 9}}]"
    passed, steps = check(keys)
    runs = [(step.get("profile", 0), step["inputs"][0]["shape"][0]) for step in steps]
    assert runs == [(0, 1), (1, 1), (1, 3)]
    assert passed.status == "passed" and "no sample fits profile 2" in passed.detail
    assert check(keys, change=lambda values: values + (values.shape[1] == 3))[0].status == "failed"
    crash = {"engine0-infer-2": {"status": "failed", "detail": "crashed"}}
    assert check(keys, edit=lambda steps: steps.update(crash))[0].detail == "crashed"


def test_a_model_with_a_plugin_is_judged_against_its_expected_outputs(check, tmp_path):
    model = plugin_model(tmp_path / "plugin.onnx", (1, 16))
    (right,) = onnxruntime.InferenceSession(tmp_path / "dense.onnx").run(None, {"x": rows(2)})

    def judge(**expected):
        return check(f"inputs: {save(tmp_path / 'a.npz', x=rows(2), **expected)}", model)[0]

    assert judge(y=right).status == "passed"
    assert "of the expected outputs on 2 runs" in judge(y=right).detail
    assert "the output y differs from the expected one" in judge(y=right[::-1]).detail
    assert judge(y=right[:, :8]).detail == "y has the shape (1, 16), not (1, 8)"
    assert judge().status == "not_run"
    assert "give the expected outputs in its inputs, named y" in judge().detail


def test_an_engine_for_another_gpu_is_not_run_and_one_for_this_fails(check):
    def refuse(steps):
        steps["engine0-infer"] = {"status": "failed", "detail": "cannot load"}

    other, _ = check("shapes: {batch: 1}", edit=refuse, gpu={"name": "T4", "sm": 75})
    assert (other.status, other.detail) == (
        "not_run",
        "it is for T4 (SM 75), and this is Stand-in (SM 86)",
    )
    assert (
        check("shapes: {batch: 1}", edit=refuse, gpu={"name": "A10", "sm": 86})[0].status
        == "failed"
    )


@pytest.mark.parametrize(
    ("keys", "spoil", "said"),
    [
        ("", lambda engine: engine.unlink(), "or its record is missing"),
        ("", lambda engine: engine.write_bytes(b"other"), "not the file that its record describes"),
        ("inputs: gone.npz", None, "gone.npz do not exist"),
    ],
)
def test_faults_that_need_no_gpu_fail_it(check, keys, spoil, said):
    failed, steps = check(f"shapes: {{batch: 1}}, {keys}", spoil=spoil)
    assert (failed.status, steps) == ("failed", []) and said in failed.detail
