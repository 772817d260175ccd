"""Stand-ins for vendors' archives: their layouts, with placeholders or real wheels' files inside.

Each function returns members for `support.archives.pack`.
"""

import io
import zipfile

from support.archives import Link, Program
from trtstack.store.model import Download

PLACEHOLDER = b"a stand-in\n"
_COMMENT = b"// A stand-in, which declares nothing.\n"
_NO_BUILDER = b"#!/bin/sh\necho 'this stand-in for TensorRT has no builder' >&2\nexit 1\n"
_BINDINGS = Download(
    "tensorrt_cu12_bindings-10.13.3.9-cp312-none-manylinux_2_28_x86_64.whl",
    "193174cd0aa5ec7d63943d8d3f84ca9ec525477a9db3a9100bf2f77071b3fae8",
    project="tensorrt-cu12-bindings",
)
_LEAN = Download(
    "tensorrt_lean_cu12_libs-10.15.1.29-py2.py3-none-manylinux_2_28_x86_64.whl",
    "87fc3782ca5ca2c7e6e278494e47eb2953ab11284ce446d79b4e9b02bf5e67bb",
    project="tensorrt-lean-cu12-libs",
)


def under(top, members):
    return {f"{top}/{name}": value for name, value in members.items()}


def placeholders(*names):
    return dict.fromkeys(names, PLACEHOLDER)


def wheel_files(store, download, folder):
    """The files below one folder of a real wheel."""
    with zipfile.ZipFile(store.get(download).path) as archive:
        names = (name for name in archive.namelist() if name.startswith(f"{folder}/"))
        return {name.removeprefix(f"{folder}/"): archive.read(name) for name in names}


def _wheel(name, version, tag, package=None):
    info = f"{name}-{version}.dist-info"
    files = under(name, package or {"__init__.py": b"raise ImportError('a stand-in')\n"})
    files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n"
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content)
    return {f"python/{name}-{version}-{tag}.whl": buffer.getvalue()}


def _shared(name, version, content):
    """A library under its full version, with the two links to it."""
    full = f"{name}.so.{'.'.join(version.split('.')[:3])}"
    major = f"{name}.so.{version.partition('.')[0]}"
    return {f"lib/{full}": content, f"lib/{major}": Link(full), f"lib/{name}.so": Link(full)}


def _common(version, platform_tag, pythons):
    members = {"include/NvInferVersion.h": _COMMENT} | placeholders(
        "data/mnist/0.pgm",
        "data/resnet50/ResNet50.onnx",
        "doc/Acknowledgements.txt",
        "samples/Makefile",
    )
    for python in pythons:
        for name in ("tensorrt", "tensorrt_lean"):
            members |= _wheel(name, version, f"cp{python.replace('.', '')}-none-{platform_tag}")
    return members


def tensorrt_linux(store=None, version="10.13.3.9", machine="x86_64", links=True):
    """NVIDIA's tar. With `links`, bin and lib are links into targets/, as in 10.13.

    With a store, the Python 3.12 wheel holds the real bindings and the libraries are the real lean
    runtime, to which libnvinfer.so points so that programs link. Nothing in it builds an engine,
    and `import tensorrt` fails for want of the parser.
    """
    top = _common(version, f"linux_{machine}", ["3.10", "3.12"])
    lean = wheel_files(store, _LEAN, "tensorrt_lean_libs") if store else {}
    if store:
        bindings = wheel_files(store, _BINDINGS, "tensorrt_bindings")
        top |= _wheel("tensorrt", version, f"cp312-none-linux_{machine}", bindings)
    binaries = {"bin/trtexec": Program(_NO_BUILDER)} | placeholders(
        "lib/libnvinfer_static.a",
        f"lib/libnvinfer_builder_resource_win.so.{version}",
        "lib/stubs/libnvinfer.so",
    )
    for name in ("libnvinfer_lean", "libnvinfer_vc_plugin"):
        binaries |= _shared(name, version, Program(lean.get(f"{name}.so.10", PLACEHOLDER)))
    binaries |= _shared("libnvinfer", version, Link("libnvinfer_lean.so"))
    if not links:
        return under(f"TensorRT-{version}", top | binaries)
    triplet = f"targets/{machine}-linux-gnu"
    top |= {name: Link(f"{triplet}/{name}") for name in ("bin", "lib")}
    binaries |= {name: Link(f"../../{name}") for name in ("include", "samples")}
    return under(f"TensorRT-{version}", top | under(triplet, binaries))


def tensorrt_libs(store=None):
    """The files of NVIDIA's `-libs` wheel of 10.13.3. With a store, libnvinfer is the lean one."""
    lean = wheel_files(store, _LEAN, "tensorrt_lean_libs") if store else {}
    core = lean.get("libnvinfer_lean.so.10", PLACEHOLDER)
    files = {"__init__.py": b"", "libnvinfer.so.10": core} | placeholders(
        "libnvinfer_builder_resource.so.10.13.3",
        "libnvinfer_builder_resource_win.so.10.13.3",
        "libnvinfer_plugin.so.10",
        "libnvonnxparser.so.10",
    )
    # What links to the lean runtime asks for it by its own name.
    return under("tensorrt_libs", files | ({"libnvinfer_lean.so.10": core} if store else {}))


def tensorrt_bindings(store):
    """The files of NVIDIA's real `-bindings` wheel of 10.13.3, for Python 3.12."""
    return under("tensorrt_bindings", wheel_files(store, _BINDINGS, "tensorrt_bindings"))


def tensorrt_windows(version):
    """NVIDIA's zip. DLL names gain the major version at 10, and move from lib to bin at 10.14."""
    release = tuple(map(int, version.split(".")[:2]))
    suffix = f"_{release[0]}" if release >= (10, 0) else ""
    folder = "bin" if release >= (10, 14) else "lib"
    pythons = [] if release < (8, 0) else ["3.8", "3.9", "3.10"]
    members = _common(version, "win_amd64", pythons + ["3.11", "3.12"] * (release >= (10, 0)))
    for name in ("nvinfer", "nvinfer_plugin", "nvonnxparser"):
        members |= placeholders(f"{folder}/{name}{suffix}.dll", f"lib/{name}{suffix}.lib")
    return under(f"TensorRT-{version}", members | placeholders("bin/trtexec.exe"))


def redist(file_name, files):
    """One of NVIDIA's redistributables: a top folder that is named like the file."""
    top = file_name.removesuffix(".zip").removesuffix(".tar.xz")
    return under(top, files | placeholders("LICENSE"))


def cuda_10_installer():
    return placeholders(
        "EULA.txt",
        "setup.exe",
        "Display.Driver/nvcuda64.dll",
        "GFExperience/bin/helper.dll",
        "nvcc/nvcc.nvi",
        "nvcc/bin/nvcc.exe",
        "nvcc/include/cuda_runtime.h",
        "nvcc/lib/Win32/cudart.lib",
        "nvcc/lib/x64/cudart.lib",
        "nvcc/nvvm/bin/cicc.exe",
        "cudart/bin/cudart64_102.dll",
        "cublas/bin/cublas64_10.dll",
        "cublas_dev/include/cublas_v2.h",
        "cublas_dev/lib/x64/cublas.lib",
        "CUDAVisualStudioIntegration/extras/visual_studio_integration/MSBuildExtensions/"
        "CUDA 10.2.props",
    )


def cudnn_7_windows():
    return under("cuda", placeholders("bin/cudnn64_7.dll", "include/cudnn.h", "lib/x64/cudnn.lib"))


def opencv_3_windows():
    return placeholders(
        "opencv/build/OpenCVConfig.cmake",
        "opencv/build/include/opencv2/opencv.hpp",
        "opencv/build/x64/vc15/bin/opencv_world340.dll",
        "opencv/build/x64/vc15/lib/opencv_world340.lib",
        "opencv/sources/README.md",
    )


def paddle_windows():
    return placeholders(
        "version.txt",
        "paddle/include/paddle_inference_api.h",
        "paddle/lib/common.dll",
        "paddle/lib/paddle_inference.dll",
        "paddle/lib/paddle_inference.lib",
        "third_party/install/glog/include/glog/logging.h",
        "third_party/install/glog/lib/glog.lib",
        "third_party/install/mklml/lib/libiomp5md.dll",
        "third_party/install/mklml/lib/mklml.dll",
        "third_party/install/onednn/lib/mkldnn.dll",
    )
