"""The flagship from wheels, with stand-ins for NVIDIA's index and repository."""

import pytest
import yaml

from support.indexes import WheelIndex
from support.sources import in_image, write_files
from support.vendors import tensorrt_libs
from trtstack.manifest.settings import KNOWN_INDEXES

pytestmark = pytest.mark.slow

PLUGIN = {
    "CMakeLists.txt": """\
        cmake_minimum_required(VERSION 3.19)
        project(plugin CXX)
        find_library(NVINFER nvinfer REQUIRED)
        add_library(plugin SHARED plugin.cpp)
        target_link_libraries(plugin PRIVATE "${NVINFER}")
        target_link_options(plugin PRIVATE -Wl,--no-undefined)
        """,
    "plugin.cpp": """\
        #include <NvInfer.h>
        #include <NvOnnxParser.h>
        extern "C" int getInferLibVersion();
        const char *headers = NV_STAND_IN NV_PARSER_STAND_IN;
        int version() { return getInferLibVersion(); }
        """,
}


def test_oss_and_a_plugin_compile_against_the_wheels(sources, work, server, store):
    index = WheelIndex(server)
    tag = "py2.py3-none-manylinux_2_28_x86_64"
    index.add("tensorrt-cu12-libs", "10.13.3.9", tag=tag, files=tensorrt_libs(store))
    settings = {"mirrors": {KNOWN_INDEXES["nvidia"]: index.url}}
    write_files(work.folder, {"trtstack.yaml": yaml.safe_dump(settings)})
    write_files(work.folder / "plugin", PLUGIN)
    builds = [{"name": "plugin", "path": "../plugin"}]
    keys = sources.flagship(
        extends="trt10.13-cu12.9-pip", tensorrt={}, gpu_archs=[86], builds=builds
    )
    work.write(**keys)
    work.task("lock")
    # The shipped pin has the hash of NVIDIA's own wheel. Without it, the index is asked.
    pins = work.folder / "lockfiles" / work.name / "linux.pins.yaml"
    pins.write_text(yaml.safe_dump(yaml.safe_load(pins.read_bytes()) | {"wheels": [], "asked": {}}))

    image = work.build().json["image"]
    built = in_image(image, "cd /opt/trtstack; ls oss/lib oss/bin plugin/lib tensorrt/*").split()
    assert {"libnvinfer_plugin.so.10", "sample_onnx_mnist", "libplugin.so", "NvOnnxParser.h"} < set(
        built
    )
    assert not [name for name in built if "_win" in name]
    assert work.checks()["gpu-archs"]["status"] == "passed"
    work.task("dev", "--source", "plugin", "--", "cmake", "--build", "/build")
