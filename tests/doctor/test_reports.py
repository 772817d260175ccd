"""Situations from public bug reports, each through the command line."""

import shutil

import pytest

from support.cli import trtstack
from support.native import elf, pe, versioned_elf
from trtstack.layers.archives.unpack import unpack
from trtstack.layers.tar import write_folder
from trtstack.store.model import Download

CUDNN_8 = [f"cudnn_{part}_infer64_8.dll" for part in ("ops", "cnn")]


def findings(*binaries, path, status=1, separator=":"):
    flags = [flag for binary in binaries for flag in ("--binary", binary)]
    search = separator.join(map(str, path))
    done = trtstack("doctor", *flags, "--path", search, "--json", cwd="/", status=status)
    for finding in done.json["findings"]:
        assert list(finding) == ["severity", "library", "needed_by", "message", "fix"]
    return done.json["findings"]


def test_cudnn_8_5_wants_zlibwapi(tmp_path):
    """microsoft/onnxruntime#17510"""
    cuda, cudnn = tmp_path / "CUDA/v11.8/bin", tmp_path / "cudnn/bin"
    main = pe(cudnn / "cudnn64_8.dll", version="8.5.0.96")
    for name in CUDNN_8:
        pe(cudnn / name)
    app = pe(tmp_path / "app/infer.exe", [main, pe(cuda / "cudart64_110.dll")])

    [found] = findings(app, path=[cuda, cudnn], separator=";")

    assert (found["library"], found["needed_by"]) == ("zlibwapi.dll", str(main))
    assert "cuDNN 8.5.0.96" in found["message"]
    assert f"Searched: {app.parent}, {cuda}, {cudnn}" in found["message"]
    pe(cuda / "zlibwapi.dll")
    assert findings(app, path=[cuda, cudnn], status=0) == []


@pytest.mark.parametrize("linked", [True, False])
def test_cudnn_8_is_wanted_and_9_installed(tmp_path, attic, linked):
    """NVIDIA/TensorRT-LLM#1073"""
    old = [pe(attic / "cudnn64_8.dll")] if linked else []
    trt = pe(tmp_path / "TensorRT/lib/nvinfer.dll", old)
    new = pe(tmp_path / "cudnn-9.0.0/bin/cudnn64_9.dll")

    [found] = findings(pe(tmp_path / "app/llm.exe", [trt]), path=[trt.parent, new.parent])

    assert found["library"] == "cudnn64_8.dll"
    assert f"{new} (cuDNN 9.0.0" in found["message"]
    assert "wrong major" in found["message"]
    assert "cuDNN 8.9" in found["fix"]


def test_system_folder_beats_the_first_folder_of_path(tmp_path):
    """ollama/ollama#5689"""
    system, bundled = tmp_path / "Windows/System32", tmp_path / "bundled"
    old = pe(system / "cudart64_110.dll", version="6.14.11.11020")
    new = pe(
        bundled / "cudart64_110.dll",
        defines=["cudaGraphDebugDotPrint"],
        version="6.14.11.11030",
        description="NVIDIA CUDA Runtime, Version 11.3.109",
    )
    app = pe(tmp_path / "app/server.exe", [new], calls=["cudaGraphDebugDotPrint"])

    shadow, symbol = findings(app, path=[bundled, system])

    assert f"{old} (CUDA 11.2) wins" in shadow["message"]
    assert f"{new} (CUDA 11.3.109)" in shadow["message"]
    assert "system folders before PATH" in shadow["message"]
    assert "cudaGraphDebugDotPrint" in symbol["message"]
    assert "beside the program" in symbol["fix"]


@pytest.mark.parametrize("how", ["rpath", "linked by path", "dlopen"])
def test_a_fixed_path_leads_to_tensorrt_7(tmp_path, how):
    """NVIDIA/TensorRT#1798"""
    seven, eight = tmp_path / "trt7/lib", tmp_path / "trt8.2/lib"
    old = elf(seven / "libnvinfer.so", [elf(seven / "libmyelin.so.1")], soname=how == "rpath")
    new = elf(eight / "libnvinfer.so")
    elf(eight / "libnvinfer_builder_resource.so.8.2.1")
    program = tmp_path / "app/detect"
    if how == "dlopen":
        elf(program, text=f'#include <dlfcn.h>\nvoid *open_it() {{return dlopen("{old}", 2);}}')
    else:
        elf(program, [old], flags=[f"-Wl,--disable-new-dtags,-rpath,{tmp_path}/only"])
        (tmp_path / "only").mkdir()
        (tmp_path / "only/libnvinfer.so").symlink_to(old)

    missing, shadow = findings(program, path=[eight])

    assert missing["library"] == "libmyelin.so.1"
    assert (
        "needed by this TensorRT 7 library, and is not missing from TensorRT 8"
        in missing["message"]
    )
    assert str(new) in missing["message"]
    assert str(seven) in missing["message"]
    assert str(eight) in missing["fix"]
    assert str(new) in shadow["message"]


@pytest.mark.parametrize("name", ["libcuda.so", "libcuda.so.1"])
def test_the_stub_comes_before_the_driver(tmp_path, name):
    """NVIDIA/FasterTransformer#275"""
    stubs = tmp_path / "cuda/lib64/stubs"
    real = versioned_elf(tmp_path / "driver", "libcuda.so.1", "535.104.05")
    app = elf(tmp_path / "app/gpt", [elf(stubs / name)])

    [found] = findings(app, path=[stubs, real.parent])

    assert str(stubs) in found["message"]
    assert "linking only" in found["message"]
    assert str(real) in found["fix"]


def test_the_builder_resource_is_left_behind(tmp_path):
    """cyrusbehr/tensorrt-cpp-api#78"""
    name = "nvinfer_builder_resource_10.dll"
    left = pe(tmp_path / "TensorRT-10.0.1.6/lib" / name)
    app = pe(tmp_path / "app/run.exe", [pe(tmp_path / "app/nvinfer_10.dll")])

    [found] = findings(app, path=[])

    assert (found["severity"], found["library"]) == ("error", name)
    assert "on demand" in found["message"]
    assert str(left.parent) in found["fix"]
    shutil.copy(left, app.parent)
    assert findings(app, path=[], status=0) == []


def test_the_wheel_differs_from_the_system(tmp_path):
    """NVIDIA/TensorRT#2544"""
    system, site = tmp_path / "usr/lib", tmp_path / "usr/lib/python3.8/site-packages"
    early = versioned_elf(system, "libnvinfer.so.8", "8.5.0", defines=["tensorrt_version_8_5_0_12"])
    wheel = elf(site / "tensorrt/libnvinfer.so.8")
    (site / "tensorrt-8.5.1.7.dist-info").mkdir()
    elf(system / "libnvinfer_builder_resource.so.8.5.0")
    elf(wheel.parent / "libnvinfer_builder_resource.so.8.5.1")
    origin = ["-Wl,--disable-new-dtags,-rpath,$ORIGIN"]
    elf(wheel.parent / "tensorrt.so", [wheel], defines=["PyInit_tensorrt"], flags=origin)
    trtexec = elf(tmp_path / "usr/bin/trtexec", [early])
    python = elf(tmp_path / "usr/bin/python3")

    for named in ([trtexec, python], [trtexec]):
        found = findings(*named, path=[system, python.parent], status=0)
        [message] = [f["message"] for f in found if "Two programs" in f["message"]]
        assert f"{trtexec} uses {early} (TensorRT 8.5.0.12)" in message
        assert f"{python} (import tensorrt) uses {wheel} (TensorRT 8.5.1.7)" in message
    [found] = findings(trtexec, path=[system, wheel.parent], status=None)
    assert f"{wheel} came with a wheel" in found["message"]


@pytest.mark.slow
def test_the_real_tensorrt_rtx_dll_needs_the_driver(tmp_path, store):
    name = "tensorrt_rtx_cu12_libs-1.4.0.76-py3-none-win_amd64.whl"
    sha256 = "5ad088888bd1b8aa2c513ced53677e4f820abffbb28882c4ce5c05f57a8c783d"
    wheel = store.get(Download(name, sha256, project="tensorrt-rtx-cu12-libs"))
    (tmp_path / "parts").mkdir()
    write_folder(unpack(wheel.path, "wheel.zip", tmp_path / "parts"), tmp_path)

    [found] = findings(tmp_path / "tensorrt_rtx_libs/tensorrt_rtx_1_4.dll", path=[])

    assert (found["severity"], found["library"]) == ("error", "nvcuda.dll")
    assert "TensorRT-RTX 1.4.0.76" in found["message"]
    assert "Install the NVIDIA driver" in found["fix"]
