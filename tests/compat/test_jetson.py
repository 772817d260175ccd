"""Jetson boards. The cases that name a thread are retold from it, and are model-labelled."""

import re

import pytest
import yaml

from support.manifests import findings_of, target_of
from trtstack.compat import facts, jetpacks
from trtstack.compat.check import check_target
from trtstack.compat.tables import table
from trtstack.manifest.gpus import find_gpu, known_gpus, parse_archs

ARM = "targets: {a: {platform: linux-aarch64}}"
JETPACK_6 = "nvcr.io/nvidia/l4t-jetpack:r36.4.0"


def on(base):
    return f"targets: {{a: {{platform: linux-aarch64, base: '{base}'}}}}"


def from_base(**versions):
    return ", ".join(f"{key}: {{version: {v}, from: base}}" for key, v in versions.items())


STOCK = f"{from_base(tensorrt='10.3.0.30', cuda=12.6, cudnn=9.3)}, {on(JETPACK_6)}"


def faults(*situation):
    return {f.rule: f for f in findings_of(*situation) if f.severity != "info"}


def test_a_nano_cannot_have_tensorrt_8_5():
    """NVIDIA/TensorRT#3027."""
    found = faults(f"python: 3.6, cuda: 10.2, cudnn: 8.6, tensorrt: 8.5, {ARM}", "Jetson Nano")
    assert found["jetson-tensorrt"].severity == "error"
    assert "Nano or TX1 (SM 53) cannot have TensorRT 8.5" in found["jetson-tensorrt"].message
    assert "`tensorrt: {version: 8.2.1, from: base}`" in found["jetson-tensorrt"].fix


def test_the_driver_of_jetpack_6_2_suits_its_cuda():
    """ollama/ollama#9503."""
    found = faults(f"python: 3.10, cuda: 12.6, cudnn: 9.3, {ARM}", "Orin (nvgpu)", "540.4.0")
    assert list(found) == ["jetson-binaries"]
    assert "driver" not in str(found["jetson-binaries"])


def test_the_tensorrt_of_jetpack_6_0_is_offered_its_own_series_and_base():
    """dusty-nv/jetson-inference#1920."""
    versions = "python: 3.10, cuda: 12.2, cudnn: 8.9.4.25, tensorrt: 8.6.2.3"
    found = faults(f"{versions}, {ARM}", "Jetson AGX Orin")
    assert found["tensorrt-version"].fix.startswith("The nearest known release is 8.6.1.6.")
    assert "`base: nvcr.io/nvidia/l4t-jetpack:r36.3.0`" in found["jetson-binaries"].fix


@pytest.mark.parametrize(
    ("keys", "gpu"),
    [
        ({"tensorrt": "10.13.0.35", "cuda": "12.6"}, "Orin"),
        ({"tensorrt": "10.7", "cuda": "12.6", "gpu_archs": [87]}, None),
        ({"tensorrt": {"version": "10.7", "from": "pip"}, "python": "3.10"}, "8.7"),
        ({"tensorrt": "10.3", "cuda": "12.6", "gpu_archs": [72]}, None),
        ({"tensorrt": "8.5", "cuda": "11.8", "cudnn": "8.6", "gpu_archs": [53, 62]}, None),
        ({"tensorrt": "10.13.3", "cuda": "13.0"}, "Xavier NX"),
        ({"tensorrt": "10.8", "cuda": "12.8"}, "Thor"),
        ({"cuda": "10.2"}, "Orin Nano"),
    ],
)
def test_what_a_board_cannot_run_is_an_error_whose_lines_mend_it(keys, gpu):
    def check(lines):
        target = {"platform": "linux-aarch64", **lines}
        found = check_target(target_of(yaml.dump({**keys, "targets": {"a": target}})), gpu)
        return [finding for finding in found if finding.severity != "info"]

    first = check({})[0]
    assert (first.severity, first.rule[:7]) == ("error", "jetson-")
    lines = re.findall(r"`(\w+: .*?)`", first.fix)
    assert check(yaml.load("\n".join(lines), yaml.BaseLoader)) == []


@pytest.mark.parametrize("jetpack", jetpacks.jetpacks(), ids=lambda jetpack: jetpack.version)
def test_a_stock_jetpack_passes_on_each_of_its_boards(jetpack):
    if jetpack.base:
        versions = {key: getattr(jetpack, key) for key in jetpacks.KEYS}
        manifest = f"{from_base(**versions)}, {on(jetpack.base)}"
        assert facts.base_glibc(jetpack.base) == facts.base_glibc(f"ubuntu:{jetpack.ubuntu}")
    else:
        tensorrt = jetpacks.archived_tensorrt(jetpack)
        manifest = f"tensorrt: {tensorrt}, cuda: {jetpack.cuda}, cudnn: {jetpack.cudnn}, {ARM}"
    for sm in jetpack.sms:
        driver = jetpack.driver or jetpack.l4t[0]
        assert faults(f"python: {jetpack.python}, {manifest}", str(sm), driver) == {}
    assert all(jetpack.sources)


@pytest.mark.parametrize(
    "situation",
    [
        (f"tensorrt: 10.13.3, cuda: 13.0, {ARM}", "NVIDIA Thor", "580.00"),
        (f"tensorrt: 10.14, cuda: 13.0, gpu_archs: 110, {ARM}",),
        (f"tensorrt: 10.7, {from_base(cuda=12.6)}, gpu_archs: 87, {on(JETPACK_6)}",),
        (STOCK, None, "540.4.0"),
        ("tensorrt: 10.13, cuda: 12.9, gpu_archs: [86, 87]",),
        (f"tensorrt: 10.13, cuda: 12.9, gpu_archs: 90, {ARM}", "GH200"),
    ],
)
def test_what_works_gets_no_error_or_warning(situation):
    assert faults(*situation) == {}


@pytest.mark.parametrize(
    ("rule", "severity", "text", "situation"),
    [
        ("jetson-base", "error", "does not support a Jetson Xavier", (STOCK, "Xavier")),
        ("jetson-base", "error", "has TensorRT 10.3.0, not 10.7", (STOCK.replace("3.0.30", "7"),)),
        ("jetson-base", "warning", "l4t-jetpack:r36.4.0`", (STOCK.replace("36.4.0", "36.4.3"),)),
        ("jetson-base", "error", "not support", (on("dustynv/l4t-pytorch:r32.7.1"), "Orin")),
        (
            "jetson-base",
            "warning",
            "not known to hold TensorRT",
            (STOCK.replace("jetpack:r36.4.0", "base:r36.2.0"),),
        ),
        (
            "jetson-binaries",
            "error",
            "Write `gpu_archs: [87]`",
            (f"tensorrt: 10.7, {from_base(cuda=12.6)}, {on(JETPACK_6)}", "Orin"),
        ),
        (
            "jetson-binaries",
            "error",
            "Arm servers",
            (STOCK.replace("l4t-jetpack:r36.4.0", "tensorrt:24.08-py3"), "Orin"),
        ),
        (
            "jetson-binaries",
            "error",
            "its own target",
            (f"cuda: 10.2, gpu_archs: [53, 87], {ARM}",),
        ),
        ("jetson-cuda", "warning", "have CUDA 10.2 and 11.4", (f"cuda: 11.8, {ARM}", "Xavier")),
        ("jetson-driver", "error", "JetPack 6.2.1", (f"cuda: 13.2, {ARM}", "Orin", "540.4.0")),
        ("jetson-driver", "warning", "JetPack 6.0", (STOCK, "Orin", "540.3.0")),
        ("jetson-driver", "warning", "no JetPack", (STOCK, "Orin", "560.35.05")),
    ],
)
def test_a_finding_says_what_is_wrong(rule, severity, text, situation):
    finding = faults(*situation)[rule]
    assert finding.severity == severity
    assert text in f"{finding.message} {finding.fix}"


@pytest.mark.parametrize(
    ("name", "sm"),
    [
        ("NVIDIA Tegra X1", 53),
        ("nano 2GB", 53),
        ("NVIDIA Jetson Nano Developer Kit", 53),
        ("TX1", 53),
        ("NVIDIA Tegra X2", 62),
        ("jetson-tx2-nx", 62),
        ("Xavier AGX", 72),
        ("NVIDIA Tegra Xavier (nvgpu)", 72),
        ("Orin (nvgpu)", 87),
        ("NVIDIA Jetson Orin Nano Engineering Reference Developer Kit Super", 87),
        ("Jetson Nano Super", 87),
        ("Orin NX 16GB", 87),
        ("NVIDIA Thor", 110),
        ("T4000", 110),
    ],
)
def test_a_board_is_known_by_any_name(name, sm):
    assert (find_gpu(name).sm, find_gpu(name).kind) == (sm, "jetson")
    assert parse_archs(name) == (sm,)


def test_the_tables_agree_on_the_boards():
    sms = {gpu.sm for gpu in known_gpus() if gpu.kind == "jetson"}
    assert sms == set(table("jetpack")["boards"]) == set(jetpacks.jetson_sms(range(200)))
    assert sms == {sm for jetpack in jetpacks.jetpacks() for sm in jetpack.sms}
    excluded = {name for jetpack in jetpacks.jetpacks() for name in jetpack.without}
    assert excluded <= {gpu.name for gpu in known_gpus()}
