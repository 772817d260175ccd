"""What a target asks of conda, wheels and vendors, with no solver."""

import json

import pytest

from trtstack.compat.tables import table
from trtstack.errors import BadInput, Unreachable
from trtstack.lock import components
from trtstack.lock.archives.resolve import archive_pins
from trtstack.lock.conda.specs import conda_requests
from trtstack.store.store import Store

BUILDS = [{"name": "plugin", "path": "."}]
CONDA = {"cuda": "conda", "cudnn": "conda", "cmake": "conda", "ninja": "conda"}


@pytest.fixture
def target(workspace):
    def make(platform="linux-64", **keys):
        return workspace.write(targets={"t": {"platform": platform}}, **keys).pair[1]

    return make


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"cuda": "12.9"}, ["conda"]),
        ({"cuda": "11.8", "role": "runtime", "python": "3.10"}, ["conda", "pip", "archive"]),
        ({"cuda": "11.8", "python": "3.10"}, ["archive"]),
        ({"cuda": "12.9", "platform": "win-64", "python": "3.12"}, ["conda", "archive"]),
        ({"cuda": "12.9", "platform": "win-64", "role": "runtime"}, ["conda", "archive"]),
        (
            {"cuda": "13.0", "platform": "linux-aarch64", "python": "3.12"},
            ["conda", "pip", "archive"],
        ),
    ],
)
def test_cuda_comes_only_from_those_who_have_what_the_target_needs(target, keys, expected):
    assert components.candidates(target(**keys), "cuda", None) == expected


@pytest.mark.parametrize(("tensorrt", "cublas"), [("8.6.1.6", True), ("10.13.3.9", False)])
def test_cublas_comes_only_with_a_tensorrt_that_loads_it(target, tensorrt, cublas):
    [request] = conda_requests(target(cuda="12.1", tensorrt=tensorrt, role="runtime"), CONDA)
    assert ("libcublas" in request.specs) == cublas


def test_a_runtime_image_compiles_with_tools_that_do_not_ship(workspace):
    targets = {"windows": None}
    keys = {"role": "runtime", "tensorrt": None, "oss": None, "builds": BUILDS, "targets": targets}
    lock = workspace.write(extends="trt10.13-cu12.9", **keys).lock(offline=True)
    hidden = {package.name for package in lock.conda if package.build_only}
    assert {"gcc", "gcc_impl_linux-64", "cuda-nvcc-tools", "cmake", "cuda-cudart-dev"} <= hidden
    assert not {"cuda-cudart", "libstdcxx", "python"} & hidden


def test_the_default_gcc_is_the_newest_that_nvcc_accepts(target):
    assert "gxx<13" in conda_requests(target(cuda="12.1"), CONDA)[0].specs


def test_a_cross_build_with_tests_gets_an_emulator(target):
    builds = [{**BUILDS[0], "test": True}]
    own, cross = conda_requests(target("linux-aarch64", role="runtime", builds=builds), {})
    assert {"gxx_linux-aarch64", "qemu-execve-aarch64"} <= set(cross.build_specs)
    assert not any(spec.startswith("gxx") for spec in own.specs + own.build_specs)


def test_sources_that_cannot_compile_are_refused(target):
    with pytest.raises(BadInput, match="no whole compiler"):
        components.candidates(
            target("win-64", cuda={"version": "12.9", "from": "pip"}), "cuda", None
        )
    with pytest.raises(BadInput, match="no nvcc or headers"):
        conda_requests(target(cuda="10.2", builds=BUILDS), CONDA)


def test_a_tensorrt_that_is_not_in_the_tables_needs_its_address(target, store):
    with pytest.raises(BadInput, match=r"no archive of TensorRT 99\.1") as raised:
        archive_pins(target(tensorrt="99.1"), {}, (), store)
    assert "url" in raised.value.fix


def test_a_toolkit_that_is_not_in_the_tables_comes_from_nvidias_index(
    target, server, tmp_path, monkeypatch
):
    monkeypatch.setitem(table("redists"), "cuda_base", f"{server.url}/")
    chosen = target("win-64", cuda="12.2.2", role="runtime", builds=BUILDS)
    rows = {
        name: {
            "version": "1",
            "windows-x86_64": {"relative_path": f"{name}.zip", "sha256": "0" * 64, "size": "5"},
        }
        for name in ("cuda_cudart", "cuda_nvcc", "libnpp")
    }
    with Store(tmp_path / "store") as store:
        with pytest.raises(Unreachable, match="only NVIDIA's index names"):
            archive_pins(chosen, {"cuda": "archive"}, (), store)
        server.add("redistrib_12.2.2.json", json.dumps({"release_date": "x", **rows}).encode())
        pins = archive_pins(chosen, {"cuda": "archive"}, (), store)
    assert [(pin.url, pin.build_only) for pin in pins] == [
        (f"{server.url}/cuda_cudart.zip", False),
        (f"{server.url}/cuda_nvcc.zip", True),
    ]


@pytest.mark.parametrize(
    ("cmake", "file"),
    [
        ("3.31", "v3.31.6/cmake-3.31.6-windows-x86_64.zip"),
        ("3.19", "v3.19.0/cmake-3.19.0-win64-x64.zip"),
    ],
)
def test_windows_tools_come_from_their_makers(target, store, cmake, file):
    chosen = {"cmake": "archive", "ninja": "archive"}
    pins = archive_pins(target("win-64", toolchain={"cmake": cmake}), chosen, (), store)
    assert [pin.url for pin in pins] == [
        f"https://github.com/Kitware/CMake/releases/download/{file}",
        "https://github.com/ninja-build/ninja/releases/download/v1.12.1/ninja-win.zip",
    ]
    assert [pin.file for pin in pins] == [file.partition("/")[2], "ninja-win.zip"]
