"""Each shipped Windows stack, from its committed lock and loopback stand-ins."""

import json
import subprocess
from pathlib import Path

import pytest

from support.classic_stacks import export, workspace_with_stand_ins
from support.cli import trtstack
from support.fileserver import FileServer
from support.needs import REPO
from support.walkthrough import block, shell
from support.windows import compile_c, mingw, on_z
from trtstack.platforms import WIN_64
from trtstack.sandbox.model import Invocation
from trtstack.sandbox.prefix import prefix_sandbox

pytestmark = pytest.mark.slow

PADDLE = "paddle3.2-trt8.5-cu11.8"
BINDINGS = "env/Lib/site-packages/tensorrt/__init__.py"
ON_PATH = {
    "trt10.13-cu12.9": ["nvinfer_10.dll", "cudart64_12.dll", "cmake.exe", "ninja.exe"],
    "trt7.0-cu10.2-yolov5": [
        *("nvinfer.dll", "trtexec.exe", "cudart64_102.dll", "nvcc.exe", "cudnn64_7.dll"),
        *("opencv_world340.dll", "cmake.exe"),
    ],
    "trt8.5-cu11.8": ["nvinfer.dll", "cudart64_110.dll", "zlibwapi.dll"],
    "paddle3.2-trt10.5-cu12.9": ["nvinfer_10.dll", "paddle_inference.dll", "mklml.dll"],
}


def assert_complete(folder, stack, names):
    """Every name is on the PATH that activate.bat sets, and `check` finds no error."""
    script = (folder / "out" / "activate.bat").read_text()
    line = next(line for line in script.splitlines() if line.startswith('set "PATH=%TRTSTACK_R'))
    ours = [item.partition("%\\")[2].replace("\\", "/") for item in line.split(";")[:-1]]
    assert len(ours) == len(set(ours))
    found = {path.name for item in ours for path in (folder / "out" / item).glob("*")}
    assert {"python.exe", "vcruntime140.dll", *names} <= found
    assert (folder / "out" / BINDINGS).exists() != stack.startswith("trt7")
    trtstack("check", "--stack", stack, "--target", "windows", cwd=REPO)


@pytest.mark.parametrize(
    "stack",
    [s if s.startswith("trt7") else pytest.param(s, marks=pytest.mark.extended) for s in ON_PATH],
)
def test_it_exports(tmp_path, store, stack):
    with FileServer() as server:
        done = export(tmp_path, stack, workspace_with_stand_ins(tmp_path, stack, server, store))
    assert_complete(tmp_path, stack, ON_PATH[stack])
    assert ("not built yet: oss" in done.stderr) == (stack == "trt10.13-cu12.9")


def test_a_download_behind_a_login_is_named_with_the_way_to_supply_it(tmp_path, store):
    with FileServer() as server:
        by_hand = workspace_with_stand_ins(tmp_path / "work", "trt8.5-cu11.8", server, store)
        asked = ["export", "--stack", "trt8.5-cu11.8", "--out", "out"]
        done = trtstack(*asked, cwd=tmp_path / "work", home=tmp_path / "store", status=3)
        for file in by_hand:
            file.rename(tmp_path / "work" / file.name)
        supplied = shell(block("windows.md", "trtstack fetch"), tmp_path / "work")
    assert "pinned TensorRT-8.5.2.2" in supplied
    assert "TensorRT-8.5.2.2.Windows10.x86_64.cuda-11.8.cudnn8.6.zip" in done.stderr
    assert "fetch" in done.stderr and "--file" in done.stderr


@pytest.fixture(scope="module")
def paddle(tmp_path_factory, store):
    """A workspace whose export has a stand-in for Paddle that really loads."""
    folder, source = tmp_path_factory.mktemp("paddle"), Path(__file__).with_name("paddle")
    built = tmp_path_factory.mktemp("built")
    mkl = compile_c("int mkl_factor(void) { return 2; }", built / "mklml.dll", "-shared")
    linker = "-Wl,--out-implib,import.lib,--exclude-libs,ALL"
    library = ["-shared", "-static", "-opaddle_inference.dll", linker]
    compiler = [mingw("g++"), source / "paddle_inference.cpp", mkl, *library]
    subprocess.run(compiler, cwd=built, check=True)
    files = {
        "paddle/include/paddle_inference_api.h": source / "paddle_inference_api.h",
        "paddle/lib/paddle_inference.dll": built / "paddle_inference.dll",
        "paddle/lib/paddle_inference.lib": built / "import.lib",
        "third_party/install/mklml/lib/mklml.dll": mkl,
    }
    extra = {"paddle": {name: path.read_bytes() for name, path in files.items()}}
    with FileServer() as server:
        export(folder, PADDLE, workspace_with_stand_ins(folder, PADDLE, server, store, extra))
    return folder


def test_paddle_exports(paddle):
    assert_complete(paddle, PADDLE, ["nvinfer.dll", "zlibwapi.dll", "mkldnn.dll"])


def test_paddles_check_loads_its_dll_and_fails_without_mkl(paddle, wine):
    def checks():
        asked = ["validate", "--stack", PADDLE, "--prefix", "out", "--json"]
        found = trtstack(*asked, cwd=paddle, status=1).json["checks"]
        return {check["name"]: (check["status"], check["detail"]) for check in found}

    found = checks()
    assert found["paddle-dll"] == ("passed", "")
    missing = "the builder library nvinfer_builder_resource* is missing"
    assert found["mnist-build"] == ("failed", f"{missing}\nimport tensorrt: a stand-in")
    mkl = paddle / "out" / "paddle" / "third_party" / "install" / "mklml" / "lib" / "mklml.dll"
    hidden = mkl.rename(mkl.with_suffix(".hidden"))
    try:
        status, detail = checks()["paddle-dll"]
        assert status == "failed"
        assert "paddle_inference.dll" in detail
    finally:
        hidden.rename(mkl)


def test_the_stacks_own_cmake_finds_paddle_through_the_preset(paddle, wine, tmp_path):
    example = (REPO / "examples" / "paddle" / "CMakeLists.txt").read_text()
    finding = example.partition("add_executable")[0].replace("LANGUAGES CXX", "LANGUAGES NONE")
    (tmp_path / "CMakeLists.txt").write_text(finding)
    steps = ["call %1", *block("windows.md", "cmake --preset").splitlines()]
    (tmp_path / "steps.bat").write_text("".join(f"{step}\r\n" for step in steps))
    done = wine.run("cmd", "/c", "steps.bat", on_z(paddle / "out/activate.bat"), cwd=tmp_path)
    assert done.returncode == 0 and b"no work to do" in done.stdout, done.stdout + done.stderr
    found = f"PADDLE_LIBRARY:FILEPATH=Z:{paddle}/out/paddle/paddle/lib/paddle_inference.lib"
    assert found in (tmp_path / "build" / "CMakeCache.txt").read_text()
    assert json.loads((tmp_path / "CMakePresets.json").read_text())["version"] == 1


def test_the_example_links_and_runs(paddle, wine, conda_prefix, tmp_path):
    cmake, root = conda_prefix("cmake=3.31") / "bin" / "cmake", paddle / "out"
    options = {
        "CMAKE_SYSTEM_NAME": "Windows",
        "CMAKE_CXX_COMPILER": mingw("g++"),
        "CMAKE_MAKE_PROGRAM": conda_prefix("ninja") / "bin" / "ninja",
        "CMAKE_EXE_LINKER_FLAGS": "-static",
        "CMAKE_PREFIX_PATH": root / "paddle" / "paddle",
    }
    defined = [f"-D{name}={value}" for name, value in options.items()]
    configure = [cmake, "-GNinja", "-S", REPO / "examples" / "paddle", "-B", tmp_path, *defined]
    subprocess.run(configure, check=True)
    subprocess.run([cmake, "--build", tmp_path], check=True)
    demo = [on_z(tmp_path / "paddle_demo.exe"), "model", "weights", "1", "3"]
    done = prefix_sandbox(root, WIN_64).run(Invocation(demo))
    assert (done.status, done.stdout.splitlines()) == (0, ["a stand-in", "out: 1 6"])
