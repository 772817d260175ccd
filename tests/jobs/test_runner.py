"""The runner in exports made by hand, with small real libraries."""

import ast
import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from released.workspace import FROZEN
from support.validation import (
    PYTHON,
    HandMade,
    base_python,
    compile_library,
    hand_made_export,
    run_checks,
    write_script,
)
from trtstack.errors import BadInput
from trtstack.jobs import runner
from trtstack.jobs.runner import inference
from trtstack.jobs.runner.job import NotRun, Stop
from trtstack.manifest.model import Command, Component, TensorRT, Validate
from trtstack.sandbox.model import NoSandbox
from trtstack.validate import suite

CUDART = "int cudaRuntimeGetVersion(int *version) { *version = 12090; return 0; }"
CUDNN = "long cudnnGetVersion(void) { return 91002; }"


def commands(**runs):
    return Validate(commands=[Command(name=name, run=run) for name, run in runs.items()])


@pytest.fixture
def root(tmp_path):
    return tmp_path / "a root's $name"


@pytest.fixture(params=[{"python": PYTHON}, {}], ids=["with Python", "without"])
def python(request):
    return request.param


def test_the_runner_needs_only_the_standard_library_of_python_38():
    for path in Path(runner.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 8))):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names, path


@pytest.mark.parametrize(
    ("locked", "status", "said"),
    [
        ({"cudart": "12.9.79", "cudnn": "9.10.2.21"}, "passed", "cuDNN 9.10.2"),
        ({"cudart": "12.8.90"}, "failed", "loads, but the lock has 12.8.90"),
        ({"cudnn": "9.1.0.70"}, "failed", "cuDNN 9.10.2 loads, but the lock has 9.1.0.70"),
        ({"cudnn": "8.9.7"}, "failed", "libcudnn.so.8 does not load"),
    ],
)
def test_versions_are_those_that_load(root, store, python, locked, status, said):
    built = hand_made_export(root, store, python | locked)
    for name, rest, source in (
        ("libcudart.so.12", "9.79", CUDART),
        ("libcudnn.so.9", "10.2", CUDNN),
    ):
        (root / "lib" / name).symlink_to(compile_library(root / f"lib/{name}.{rest}", source))
    check = run_checks(built)["versions"]
    assert check.status == status
    assert said in check.detail


@pytest.mark.parametrize("locked", ["3.99.1", "3.7.12"])
def test_another_python_fails(root, store, locked):
    check = run_checks(hand_made_export(root, store, {"python": locked}))["versions"]
    assert check.detail == f"Python {PYTHON} loads, but the lock has {locked}"


def test_an_old_cuda_runtime_tells_no_version_without_a_driver(root, store):
    built = hand_made_export(root, store, {"python": PYTHON, "cudart": "11.8.89"})
    compile_library(root / "lib/libcudart.so.11.0", "int cudaRuntimeGetVersion() { return 35; }")
    check = run_checks(built)["versions"]
    assert check.status == "not_run"
    assert "only where there is a driver" in check.detail


@pytest.mark.parametrize(
    ("file", "locked", "status", "said"),
    [
        ("11.8.89", "11.8", "passed", "CUDA 11.8"),
        ("11.8.89", "11.8.0", "passed", "CUDA 11.8"),
        ("11.8.89", "11", "passed", "CUDA 11.8"),
        ("11.0.221", "11.8", "failed", "CUDA 11.0 loads, but the lock has 11.8"),
        ("11.0", "11.8", "not_run", "CUDA 11.8: "),
        ("11.0", "11.0", "not_run", "CUDA 11.0: "),
    ],
)
def test_with_no_driver_cuda_11_is_known_by_its_files_name(
    root, store, python, file, locked, status, said
):
    cuda = Component.model_validate({"version": locked, "from": "base"})
    built = hand_made_export(root, store, python | {"cuda": locked, "cudart": locked}, cuda=cuda)
    source = "int cudaRuntimeGetVersion() { return 35; }"
    library = compile_library(root / f"base/libcudart.so.{file}", source)
    (root / "lib/libcudart.so.11.0").symlink_to(library)
    check = run_checks(built)["versions"]
    assert check.status == status
    assert said in check.detail


@pytest.mark.parametrize(
    ("locked", "error", "status", "said"),
    [
        ("8.6", "no symbol", "failed", "loads, but the lock has 8.6\nimport tensorrt: no symbol"),
        ("10.3", "no file", "failed", "loads, but the lock has 10.3\nimport tensorrt: no file"),
        ("8.5", "no symbol", "failed", "loads, but not its bindings: import tensorrt: no symbol"),
        ("8.6", "libcuda.so.1: cannot open", "failed", "loads, but the lock has 8.6"),
        ("8.5", "libcuda.so.1: cannot open", "not_run", "loads, but not its bindings"),
    ],
)
def test_the_library_is_named_though_its_bindings_do_not_import(
    root, store, locked, error, status, said
):
    versions = {"python": PYTHON, "tensorrt": locked}
    built = hand_made_export(root, store, versions, tensorrt=TensorRT(version=locked))
    write_script(root / "site/tensorrt.py", f"raise ImportError({error!r})")
    for name in ("nvinfer", "nvonnxparser", "nvinfer_builder_resource"):
        compile_library(root / f"lib/lib{name}.so.8", "int getInferLibVersion() { return 8502; }")
    check = run_checks(built)["versions"]
    assert check.status == status
    assert f"TensorRT 8.5.2 {said}" in check.detail


def test_an_export_for_another_platform_is_refused(root, store):
    with pytest.raises(BadInput, match="is for linux-64, not win-64"):
        hand_made_export(root, store, platform="win-64")


def test_checks_for_what_the_stack_lacks_do_not_apply(root, store):
    assert list(run_checks(hand_made_export(root, store, {}))) == ["libraries"]


def test_a_python_that_does_not_start_fails(root, store):
    built = hand_made_export(root, store)
    (root / "env/bin/python").unlink()
    check = run_checks(built)["versions"]
    assert check.status == "failed"
    assert "the runner did not start" in check.detail


def test_a_crash_loses_only_its_own_step(root, store):
    built = hand_made_export(
        root,
        store,
        {"python": PYTHON, "tensorrt": "1.4.0.76"},
        tensorrt=TensorRT(version="1.4.0.76", flavor="rtx"),
        validation=commands(last="echo still here"),
    )
    (root / "site").mkdir()
    (root / "site/tensorrt_rtx.py").write_text(
        "import ctypes\nprint('[TRT] [E] last words', flush=True)\nctypes.string_at(0)\n"
    )
    checks = run_checks(built)
    for name in ("versions", "mnist-build", "yolov5-build"):
        assert checks[name].status == "failed"
        assert checks[name].detail == "crashed: Segmentation fault\n[TRT] [E] last words"
    assert (checks["mnist-infer"].status, checks["mnist-infer"].detail) == (
        "not_run",
        "there is no engine",
    )
    assert (checks["last"].status, checks["last"].detail) == ("passed", "still here")


def test_a_step_that_hangs_is_ended(root, store, monkeypatch):
    monkeypatch.setattr(suite, "_STEP_TIMEOUT", 1)
    built = hand_made_export(root, store, {"python": PYTHON, "cudart": "12.9"})
    hang = "int pause(void); int cudaRuntimeGetVersion(int *version) { return pause(); }"
    compile_library(root / "lib/libcudart.so.12", hang)
    assert run_checks(built)["versions"].detail == "did not finish in 1 s"


def test_own_commands(root, store, python):
    own = commands(
        argv=["echo", "a $b; 'c' 漢"],
        shell='test -f "$TRTSTACK_ROOT/stack.json"\necho one; echo two',
        first_line_fails="echo why >&2; false\necho not reached",
        absent=["no-such-program"],
    )
    checks = run_checks(hand_made_export(root, store, python, validation=own))
    assert (checks["argv"].status, checks["argv"].detail) == ("passed", "a $b; 'c' 漢")
    assert (checks["shell"].status, checks["shell"].detail) == ("passed", "two")
    assert checks["first_line_fails"].detail == "exited with status 1\nwhy"
    assert checks["absent"].status == "failed"
    assert "no-such-program" in checks["absent"].detail
    assert "one\ntwo" in (root.parent / "build/validation.log").read_text()


class Unrunnable(HandMade):
    def sandbox(self):
        raise NoSandbox("this machine cannot run arm64 programs")


def start_job(folder, root=None):
    variables = {"TRTSTACK_ROOT": str(root)} if root else {}
    argv = [base_python(), folder / "run.py"]
    return subprocess.run(argv, env=variables, capture_output=True, text=True)


def test_without_a_sandbox_checks_are_not_run_until_results_come(root, store, tmp_path):
    made = hand_made_export(root, store, validation=commands(own="echo fine"))
    built = Unrunnable(made.target, made.lock, store, root)
    own = run_checks(built)["own"]
    assert (own.status, own.detail) == ("not_run", "this machine cannot run arm64 programs")
    required = run_checks(built, require_gpu=True)["own"]
    assert required.status == "failed"
    assert required.detail == f"not run, with --require-gpu: {own.detail}"

    suite.Suite(built).job.write(job := tmp_path / "job")
    start_job(job)
    assert run_checks(built, elsewhere=job)["own"] == own
    start_job(job, root)
    checks = run_checks(built, elsewhere=job, require_gpu=True)
    assert (checks["own"].status, checks["versions"].status) == ("passed", "passed")


def test_a_failure_here_stands_whatever_happens_elsewhere(root, store, tmp_path):
    built = hand_made_export(root, store, validation=commands(own='test -z "$LD_LIBRARY_PATH"'))
    suite.Suite(built).job.write(job := tmp_path / "job")
    start_job(job, root)
    assert (
        json.loads((job / "results/results.json").read_text())["steps"]["command-1"]["status"]
        == "done"
    )
    own = run_checks(built, elsewhere=job)["own"]
    assert (own.status, own.detail) == ("failed", "exited with status 1")


def test_the_runner_refuses_a_changed_job(root, store, tmp_path):
    built = hand_made_export(root, store, validation=commands(own="false"))
    suite.Suite(built).job.write(job := tmp_path / "job")
    (job / "command-1.sh").write_text("true")
    done = start_job(job, root)
    assert done.returncode == 1
    assert "command-1.sh is missing or changed" in done.stderr


def test_a_job_replaces_one_of_the_first_release(root, store, tmp_path):
    for name in ("context.py", "main.py"):
        write_script(tmp_path / "job/runner" / name, "")
    (tmp_path / "job/job.json").write_bytes((FROZEN / "validate-job/job.json").read_bytes())
    suite.Suite(hand_made_export(root, store)).job.write(tmp_path / "job")
    assert not (tmp_path / "job/runner/context.py").exists()


def test_tensorrts_types_get_numpys_names():
    def dtype_of(kind):
        engine, execution = Mock(), Mock(get_tensor_shape=lambda _name: [1])
        engine.get_tensor_dtype.return_value.name = kind
        return inference._layout(engine, execution, "x")[0]

    kinds = ["FLOAT", "HALF", "INT64", "INT32", "INT8", "UINT8", "BOOL"]
    names = ["float32", "float16", "int64", "int32", "int8", "uint8", "bool"]
    assert [*map(dtype_of, kinds)] == names
    with pytest.raises(NotRun, match="x has the type BF16, which cannot be compared"):
        dtype_of("BF16")


def test_an_invalid_shape_ends_the_step_with_a_message():
    class Invalid(list):
        def __iter__(self):
            raise ValueError("__len__() should return >= 0")

    with pytest.raises(Stop, match="TensorRT cannot tell the shape of y"):
        inference._layout(Mock(), Mock(get_tensor_shape=lambda _name: Invalid()), "y")
