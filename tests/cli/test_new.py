import contextlib
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st
from invoke.context import Context

from support.cli import trtstack
from support.manifests import write
from support.needs import REPO
from trtstack.cli import namespace
from trtstack.compat import facts
from trtstack.compat.check import check_target
from trtstack.compat.versions import series, starts
from trtstack.manifest.gpus import known_gpus
from trtstack.manifest.load import load_stack


def written(**flags):
    """The target that `new` writes, or None if it refuses and leaves nothing behind."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        try:
            namespace["new"](Context(), "a", **flags)
        except SystemExit as refusal:
            assert (refusal.code, list(Path().iterdir())) == (2, [])
            return None
        return load_stack("a").targets[0]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({"gpu": "L4"}, ("11.5.0.63", "13.2", "3.14", (89,))),
        ({"gpu": "V100"}, ("10.4.0.26", "12.6", "3.12", (70,))),
        ({"gpu": "GTX 1080", "driver": "470.57.02"}, ("8.6.1.6", "11.4", "3.11", (61,))),
        ({"gpu": "8.9", "tensorrt": "v8.5"}, ("8.5.3.1", "11.8", "3.10", (89,))),
        ({"gpu": "T4", "cuda": "11"}, ("10.13.0.35", "11.8", "3.13", (75,))),
        ({"driver": "576.02", "tensorrt": "rtx1.4"}, ("1.4.0.76", "12.9", "3.13", ())),
    ],
)
def test_the_newest_stack_that_fits(flags, expected):
    target = written(platform="linux-64", **flags)
    assert (
        target.tensorrt.version,
        target.cuda.version,
        target.python,
        target.gpu_archs,
    ) == expected


def test_a_jetson_gets_an_arm_target():
    assert written(gpu="Jetson Orin Nano", cuda="12.6").platform == "linux-aarch64"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ({"gpu": "Orin"}, ("l4t-jetpack:r36.4.0", "10.3.0", "3.10", (87,))),
        ({"gpu": "8.7", "cuda": "11"}, ("l4t-jetpack:r35.4.1", "8.5.2", "3.8", (87,))),
        ({"gpu": "Orin", "driver": "540.3.0"}, ("l4t-jetpack:r36.3.0", "8.6.2", "3.10", (87,))),
        ({"gpu": "Nano"}, ("l4t-tensorrt:r8.2.1-runtime", "8.2.1", "3.6", (53,))),
        ({"jetpack": "5.1"}, ("l4t-jetpack:r35.2.1", "8.5.2", "3.8", (72, 87))),
        ({"jetpack": "6", "tensorrt": "10.7"}, ("l4t-jetpack:r36.4.0", "10.7.0.23", "3.10", (87,))),
        ({"jetpack": "7.1"}, ("ubuntu:24.04", "10.13.3.9", "3.12", (110,))),
        ({"jetpack": "7", "gpu": "Orin"}, ("ubuntu:24.04", "11.4.1.31", "3.12", (87,))),
        *(
            ({"jetpack": text}, ("l4t-jetpack:r36.4.0", "10.3.0", "3.10", (87,)))
            for text in ("6", "6.2", "6.2.1", "r36.4", "L4T R36.4.3", "JetPack 6.1", "6.2.1+b38")
        ),
    ],
)
def test_a_jetson_gets_its_jetpack(flags, expected):
    target = written(**flags)
    base = target.base.removeprefix("nvcr.io/nvidia/")
    assert (base, target.tensorrt.version, target.python, target.gpu_archs) == expected
    assert (target.platform, target.role) == ("linux-aarch64", "runtime")
    assert target.cuda.from_ == ("base" if "l4t" in base else "pip")
    assert [finding for finding in check_target(target) if finding.severity != "info"] == []


def test_the_jetson_page_shows_what_new_writes(tmp_path):
    trtstack("new", "robot", "--jetpack", "6.2", "--gpu", "Orin Nano", cwd=tmp_path)
    page = (REPO / "docs/jetson.md").read_text("utf-8")
    assert (tmp_path / "stacks/robot.yaml").read_text("utf-8") in page


@pytest.mark.parametrize(
    ("flags", "text"),
    [
        ({"jetpack": "6", "gpu": "Xavier NX"}, "does not support Jetson Xavier NX"),
        ({"jetpack": "7.0", "gpu": "Orin"}, "6.2.3, 7.2, "),
        ({"jetpack": "5.0.2", "gpu": "Orin Nano"}, "does not support Jetson Orin Nano"),
        ({"jetpack": "6", "gpu": "RTX 4090"}, "no Jetson"),
        ({"jetpack": "6.2", "cuda": "11.8"}, "has TensorRT 10.3.0 and CUDA 12.6"),
        ({"jetpack": "6.2", "platform": "linux-64"}, "is for linux-aarch64"),
        ({"jetpack": "9"}, "not a JetPack"),
        ({"jetpack": ""}, "not a JetPack"),
        ({"gpu": "Jetson Nano", "tensorrt": "8.5"}, "cannot have TensorRT 8.5"),
    ],
)
def test_what_no_jetpack_has_is_refused(flags, text, capsys):
    assert written(**flags) is None
    assert text in capsys.readouterr().err


@pytest.mark.parametrize(
    "flags",
    [
        {"gpu": "RTX 5090", "tensorrt": "8.6"},
        {"gpu": "Voodoo"},
        {"cuda": "12.7"},
        {"target": "a b"},
    ],
)
def test_what_cannot_fit_is_refused(flags):
    assert written(plugin=True, **flags) is None


def maybe(choices):
    return st.none() | st.sampled_from(choices)


@settings(max_examples=100)
@given(
    gpu=maybe([gpu.name for gpu in known_gpus()]),
    driver=st.sampled_from(["440.33", "470.82.01", "535", "560.94", "580.95.05", "620"]),
    tensorrt=maybe(
        ["8", "10", "1.4", "1.7", "12.0", *(series(r.version) for r in facts.releases())]
    ),
    cuda=maybe(["11", "12", "14.0", *facts.toolkits()]),
    platform=maybe(["linux-64", "linux-aarch64", "win-64"]),
    plugin=st.booleans(),
)
def test_whatever_new_writes_passes_check(**flags):
    target = written(**flags)
    event("written" if target else "refused")
    if target:
        findings = check_target(target, flags["gpu"], flags["driver"])
        assert [finding for finding in findings if finding.severity == "error"] == []
        assert starts(flags["tensorrt"] or "", target.tensorrt.version)
        assert starts(flags["cuda"] or "", target.cuda.version)


def test_the_plugin_is_copied_and_nothing_is_overwritten(tmp_path):
    trtstack("new", "a", "--plugin", "--driver", "575", "--tensorrt", "10.13", cwd=tmp_path)
    target = load_stack("a", tmp_path).targets[0]
    (build,) = target.builds
    example = {path.name: path.read_bytes() for path in REPO.glob("examples/plugin/*")}
    assert {path.name: path.read_bytes() for path in build.path.iterdir()} == example
    assert f'"{build.plugins[0]}"'.encode() in b"".join(example.values())
    assert 120 in target.gpu_archs

    write(tmp_path, {"plugins/b/CMakeLists.txt": "mine"})
    assert "exists" in trtstack("new", "b", "--plugin", cwd=tmp_path, status=2).stderr
    assert (tmp_path / "plugins/b/CMakeLists.txt").read_text() == "mine"
    assert "exists" in trtstack("new", "A", cwd=tmp_path, status=2).stderr
    assert "cannot name" in trtstack("new", "../c", cwd=tmp_path, status=2).stderr


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for nvidia-smi is a shell script")
def test_this_machines_gpu_is_the_default(tmp_path):
    write(tmp_path, {"bin/nvidia-smi": "#!/bin/sh\necho 'Tesla V100-SXM2-16GB, 535.104.05, 7.0'"})
    (tmp_path / "bin/nvidia-smi").chmod(0o755)
    trtstack("new", "a", cwd=tmp_path, env={"PATH": str(tmp_path / "bin")})
    target = load_stack("a", tmp_path).targets[0]
    assert (target.gpu_archs, target.cuda.version) == ((70,), "12.2")
