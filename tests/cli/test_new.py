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
