import hashlib
import os

import pytest

from support.cli import trtstack
from support.native import versioned_elf
from trtstack.doctor.diagnosis import LockedStack
from trtstack.doctor.hardware import Gpu, Hardware
from trtstack.engines.record import EngineRecord, read_record, record_path, write_record
from trtstack.errors import BadInput
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target

T4 = Gpu(name="Tesla T4", sm=75)
RECORD = EngineRecord(
    model="yolov5s.onnx",
    model_sha256="0" * 64,
    engine_sha256=hashlib.sha256(b"engine").hexdigest(),
    tensorrt="7.0.0.11",
    flavor="full",
    platform="linux-64",
    gpu=T4,
)


def engine_with(folder, **changes):
    path = folder / "yolov5s.engine"
    path.write_bytes(b"engine")
    write_record(path, RECORD.model_copy(update=changes))
    return path


def stack_with(version, flavor="full"):
    target = Target(stack="there", tensorrt={"version": version, "flavor": flavor})
    return LockedStack(target, Lock("linux-64", {"tensorrt": version}), None)


@pytest.mark.parametrize("old_driver", [False, True])
def test_an_engine_from_another_gpu(tmp_path, old_driver):
    """NVIDIA/TensorRT#564"""
    versioned_elf(tmp_path, "libnvinfer.so.7", "7.0.0")
    answer = "exit 2" if old_driver else 'echo "GeForce GTX 1060 6GB, 440.33, 6.1"'
    script = f'case "$1" in *compute_cap) {answer};; *) echo "GeForce GTX 1060 6GB, 440.33";; esac'
    (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "LD_LIBRARY_PATH": str(tmp_path)}

    done = trtstack(
        "doctor", "--engine", engine_with(tmp_path), "--json", cwd="/", env=env, status=1
    )

    [found] = done.json["findings"]
    assert "Tesla T4 (SM 75), and this machine has GeForce GTX 1060 6GB (SM 61)" in found["message"]


def test_an_engine_from_another_tensorrt(tmp_path, doctor):
    """wang-xinyu/tensorrtx#533"""
    library = versioned_elf(tmp_path, "libnvinfer.so.7", "7.2.1")

    [found] = doctor(engine=engine_with(tmp_path), path=[tmp_path], hardware=Hardware((T4,)))

    assert found.severity == "error"
    assert f"TensorRT 7.0.0.11, and will not load in TensorRT 7.2.1 ({library})" in found.message


RTX = {"flavor": "rtx", "gpu": None}


@pytest.mark.parametrize(
    ("changes", "there", "gpu", "expected"),
    [
        ({}, ["7.0.0.11"], T4, []),
        ({}, ["7.0.0.12"], T4, ["error tensorrt"]),
        ({}, ["7.0.0.11"], None, ["warning gpu"]),
        ({}, ["7.0.0.11"], Gpu(name="RTX 2060", sm=75), ["warning gpu"]),
        ({"platform": "win-64"}, ["7.0.0.11"], T4, ["error engine"]),
        ({"engine_sha256": "1" * 64}, ["7.0.0.11"], T4, ["error engine"]),
        ({"plugins": {"libyolo.so": "2" * 64}}, ["7.0.0.11"], T4, ["info plugins"]),
        (RTX | {"tensorrt": "1.4.0.76"}, ["10.13.3.9"], T4, ["error tensorrt"]),
        (RTX | {"tensorrt": "1.4.0.76"}, ["1.4.0.76", "rtx"], Gpu(name="H200", sm=90), []),
        (
            RTX | {"tensorrt": "1.7.1.116"},
            ["1.7.1.116", "rtx"],
            Gpu(name="H200", sm=90),
            ["error gpu"],
        ),
    ],
)
def test_an_engine_against_a_stack(tmp_path, doctor, changes, there, gpu, expected):
    engine, hardware = engine_with(tmp_path, **changes), Hardware((gpu,) if gpu else ())

    found = doctor(engine=engine, stack=stack_with(*there), hardware=hardware)

    assert [f"{f.severity} {f.library}" for f in found] == expected


def test_no_tensorrt_at_all(tmp_path, doctor):
    [found] = doctor(engine=engine_with(tmp_path), hardware=Hardware((T4,)))

    assert "no TensorRT is installed here" in found.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_survives_an_editor(tmp_path, encoding):
    path = record_path(engine := engine_with(tmp_path))
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))

    assert read_record(engine) == RECORD


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no record beside it"),
        (b"{", "not JSON"),
        (b"\xff\xd8\xff", "not text"),
        (b'{"format": 2}', "format 2"),
    ],
)
def test_a_bad_record(tmp_path, doctor, content, cause):
    path = record_path(engine := engine_with(tmp_path))
    path.write_bytes(content) if content else path.unlink()

    with pytest.raises(BadInput, match=cause):
        doctor(engine=engine)
