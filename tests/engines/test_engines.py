"""`engines`, on real TensorRT-RTX in the quick-start stack's image."""

import json

import pytest

from support.cli import trtstack
from support.engines import dense_model, rows, save
from support.validation import answer_job, compile_library, plugin_model, small_model
from trtstack.engines.record import read_record
from trtstack.files import sha256_file

SHAPES = ("--shapes", "x=1x3x32x32,2x3x32x32,4x3x32x32")


@pytest.fixture
def models(tmp_path):
    return tmp_path / "my models"


@pytest.fixture
def engines(workspace, models):
    def run(*flags, status=0):
        folders = ["--models", models, "--out", models.parent / "out"]
        outcome = workspace.run("engines", *folders, "--json", *flags, status=status)
        return {row["model"]: row for row in outcome.json.get("engines", [])} or outcome.json

    return run


def statuses(rows):
    return {name: row["status"] for name, row in rows.items()}


@pytest.mark.slow
def test_bad_models_do_not_stop_the_others(engines, models):
    small_model(models / "sub/external.onnx", external=True)
    small_model(models / "dynamic.onnx", batch="n")
    small_model(models / "lost.onnx", external=True).with_suffix(".bin").unlink()
    plugin_model(models / "plugin.onnx")
    (models / "linked.ONNX").symlink_to(small_model(models.parent / "elsewhere.onnx"))
    (models / "empty.onnx").touch()
    (models / "pointer.onnx").write_text("version https://git-lfs.github.com/spec/v1\n")
    (models / "._finder.onnx").touch()
    rows = engines(status=1)
    said = {
        "dynamic.onnx": "its input x is dynamic (?x3x32x32); add --shapes x=",
        "empty.onnx": "not an ONNX model",
        "lost.onnx": "its weights, lost.bin, are missing",
        "plugin.onnx": "NoSuchPlugin",
        "pointer.onnx": "git lfs pull",
    }
    built = dict.fromkeys(["linked.ONNX", "sub/external.onnx"], "built")
    assert statuses(rows) == dict.fromkeys(said, "failed") | built
    assert [name for name, text in said.items() if text not in rows[name]["detail"]] == []
    engine = models.parent / "out/sub/external.engine"
    assert rows["sub/external.onnx"]["size"] == engine.stat().st_size
    assert read_record(engine).engine_sha256 == sha256_file(engine)


@pytest.mark.slow
def test_an_engine_is_skipped_only_while_nothing_changes(engines, models):
    names = ("same", "weights", "engine", "gpu", "tensorrt")
    for name in names:
        small_model(models / f"{name}.onnx", batch="n", external=True)
    first = engines(*SHAPES, "--precision", "fp16", "--workspace", "1GiB")

    out, weights = models.parent / "out", models / "weights.bin"
    weights.write_bytes(bytes(weights.stat().st_size))
    (out / "engine.engine").write_bytes(b"cut short")
    for field, value in (("gpu", {"name": "GTX 1060", "sm": 61}), ("tensorrt", "1.3.0.35")):
        record = out / f"{field}.engine.json"
        record.write_text(json.dumps(json.loads(record.read_text()) | {field: value}))
    second = engines(*SHAPES, "--precision", "FP16", "--workspace", "1024 MiB")
    assert statuses(second) == {f"{name}.onnx": "built" for name in names} | {
        "same.onnx": "skipped"
    }
    assert second["same.onnx"] == first["same.onnx"] | {"status": "skipped"}

    for name in names[1:]:
        (models / f"{name}.onnx").unlink()
    assert statuses(engines(*SHAPES, "--workspace", "1GiB")) == {"same.onnx": "built"}


@pytest.mark.slow
def test_a_plugin_is_loaded_in_the_stack(engines, models):
    small_model(models / "model.onnx")
    plugin = compile_library(models.parent / "libown.so", "int idle;")
    assert statuses(engines("--plugin", plugin)) == {"model.onnx": "built"}
    engine = models.parent / "out/model.engine"
    assert read_record(engine).plugins == {"libown.so": sha256_file(plugin)}

    plugin.write_text("not a library")
    assert (
        "libown.so does not load" in engines("--plugin", plugin, status=1)["model.onnx"]["detail"]
    )
    assert read_record(engine).engine_sha256 == sha256_file(engine)


@pytest.mark.slow
def test_engines_come_back_from_a_gpu_elsewhere(engines, workspace, models):
    small_model(models / "model.onnx", batch="n", external=True)
    flags, job = (*SHAPES, "--precision", "fp16", "--keep-fp32", "@decode"), models.parent / "job"
    assert engines(*flags, "--job-out", job)["job"] == str(job)
    answer_job(job, job / "results", change=lambda values: values + 64)
    assert "another job" in engines(*SHAPES, "--results", job, status=2)["error"]["message"]

    folders = ["--models", models, "--out", models.parent / "out"]
    table = workspace.run("engines", *folders, *flags, "--results", job).stdout.splitlines()
    assert " ".join(table[1].split()[:10]) == "model.onnx built 1.0 s 8 B 1.000 ms 5.000 ms"
    assert table[2] == "GPU: Stand-in"
    record = read_record(models.parent / "out/model.engine")
    assert record.gpu.sm == 86
    assert record.results["max_error"] == pytest.approx(64, abs=0.5)
    assert record.results["speedup"] == record.results["cpu_ms"]

    unknown = engines(*flags, "--keep-fp32", "typo*", status=2)
    assert "no model has a node named typo*" in unknown["error"]["message"]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--precision", "fp8"], "use fp32, fp16, bf16, int8"),
        (["--max-error", "much"], "is not a limit"),
        (["--inputs", "gone.npz"], "do not exist"),
        (["--flag", "fp16"], "`precision` chooses it"),
        (["--markdown", "--json"], "both print the result"),
        (["--keep-fp32", "conv"], "Add --precision fp16"),
        (["--workspace", "4096"], "with a unit"),
        (["--workspace", "1KiB"], "out of range"),
        (["--plugin", "gone.so"], "is not a file"),
    ],
)
def test_wrong_flags(models, flags, said):
    small_model(models / "model.onnx")
    outcome = trtstack("engines", "--models", ".", "--out", "out", *flags, cwd=models, status=2)
    assert said in outcome.stderr


@pytest.mark.slow
def test_max_error_fails_a_model_and_new_inputs_build_nothing(engines, models):
    model, job = dense_model(models / "model.onnx"), models.parent / "job"
    flags = ["--shapes", "batch=2", "--inputs", save(models.parent / "a.npz", x=rows(4))]
    engines(*flags, "--job-out", job)
    answer_job(job, job / "results", change=lambda values: values + 0.25)
    row = engines(*flags, "--results", job, "--max-error", "0.2", status=1)[model.name]
    assert (row["status"], row["engine"]) == ("failed", None)
    assert row["max_error"] == pytest.approx(0.25) and "max_error is 0.2" in row["detail"]
    assert engines(*flags, "--results", job, "--max-error", "0.3")[model.name]["status"] == "built"

    assert statuses(engines(*flags)) == {model.name: "built"}  # That one was a GPU's.
    save(models.parent / "a.npz", x=rows(4).T)
    assert "x is 16x4" in engines(*flags, status=1)[model.name]["detail"]
    save(models.parent / "a.npz", x=rows(2))
    assert statuses(engines(*flags)) == {model.name: "skipped"}
