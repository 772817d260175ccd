"""Vendors' layouts -> what a layer holds."""

import pytest

from support import vendors
from support.archives import Link, pack
from trtstack.errors import BadInput
from trtstack.files import sha256_file
from trtstack.layers import packing
from trtstack.layers.archives import archive_parts, unpack
from trtstack.layers.plan import LayerPlan
from trtstack.lock.model import Lock
from trtstack.lock.pins import ArchivePin
from trtstack.manifest.model import Archive, Oss, Target, TensorRT
from trtstack.store.store import Store


@pytest.fixture
def pin(tmp_path):
    def make(kind, file, members, name=None, **fields):
        path = pack(tmp_path / "files" / file, members)
        return ArchivePin(name or kind, kind, file, str(path), sha256_file(path), **fields)

    return make


@pytest.fixture
def staged(tmp_path):
    """The files and links under <root>: of what ships, and of what only serves builds."""

    def stage(pins, platform="linux-64", python=None, **keys):
        target = Target(stack="sample", platform=platform, **keys)
        lock = Lock(platform, {"python": python} if python else {}, archives=tuple(pins))
        plan, halves = LayerPlan(target, lock), ({}, {})
        with Store(tmp_path / "store") as store, plan.workbench(store) as workbench:
            for part in archive_parts.parts(target, lock):
                with packing.staged(plan.recipes([part])[0], workbench) as entries:
                    halves[part.build_only].update(
                        (entry.path.removeprefix(f"{target.system.top}/"), entry.link)
                        for entry in entries
                        if not entry.is_folder
                    )
        return halves

    return stage


LINUX_FILES = {
    "tensorrt/bin/trtexec": None,
    "tensorrt/data/mnist/0.pgm": None,
    "tensorrt/doc/Acknowledgements.txt": None,
    "tensorrt/include/NvInferVersion.h": None,
    "tensorrt/lib/libnvinfer.so.10.13.3": "libnvinfer_lean.so",
    "tensorrt/lib/libnvinfer_lean.so.10.13.3": None,
    "tensorrt/lib/libnvinfer_vc_plugin.so.10.13.3": None,
} | {
    f"tensorrt/lib/{name}.so{major}": f"{name}.so.10.13.3"
    for name in ("libnvinfer", "libnvinfer_lean", "libnvinfer_vc_plugin")
    for major in ("", ".10")
}


@pytest.mark.parametrize("links", [True, False])
@pytest.mark.parametrize("file", ["t.tar.gz", "t.tar.zst"])
def test_tensorrt_has_real_folders_and_no_ballast(pin, staged, file, links):
    shipped, for_build = staged([pin("tensorrt", file, vendors.tensorrt_linux(links=links))])
    assert (shipped, for_build) == (LINUX_FILES, {})


def test_tensorrt_repacked_without_its_top_folder(pin, staged):
    members = vendors.tensorrt_linux()
    bare = {name.partition("/")[2]: value for name, value in members.items()}
    assert staged([pin("tensorrt", "t.tar", bare)])[0] == LINUX_FILES


@pytest.mark.parametrize(
    ("keep", "file"),
    [
        ("static", "libnvinfer_static.a"),
        ("cross-platform", "libnvinfer_builder_resource_win.so.10.13.3.9"),
    ],
)
def test_keep_brings_back_what_it_names(pin, staged, keep, file):
    tensorrt = TensorRT(version="10.13.3.9", keep=[keep])
    shipped, _ = staged([pin("tensorrt", "t.tar", vendors.tensorrt_linux())], tensorrt=tensorrt)
    assert shipped.keys() - LINUX_FILES.keys() == {f"tensorrt/lib/{file}"}


def test_the_wheel_for_the_stacks_python_is_installed(pin, staged):
    archive = pin("tensorrt", "t.tar", vendors.tensorrt_linux(machine="aarch64"))
    shipped, _ = staged([archive], "linux-aarch64", python="3.10.18")
    assert "env/lib/python3.10/site-packages/tensorrt/__init__.py" in shipped
    assert not any("site-packages/tensorrt_lean" in path or "cp312" in path for path in shipped)
    with pytest.raises(BadInput, match=r"no tensorrt wheel for Python 3\.13") as raised:
        staged([archive], "linux-aarch64", python="3.13.1")
    assert "3.10, 3.12" in raised.value.fix


@pytest.mark.parametrize(
    ("members", "platform"),
    [
        (vendors.tensorrt_linux(), "win-64"),
        (vendors.tensorrt_linux(), "linux-aarch64"),
        (vendors.tensorrt_windows("10.13.3.9"), "linux-64"),
    ],
)
def test_tensorrt_for_another_platform_is_refused(pin, staged, members, platform):
    with pytest.raises(BadInput, match=f"no TensorRT library for {platform}"):
        staged([pin("tensorrt", "t.tar", members)], platform)


def test_a_runtime_ships_no_headers_and_reads_the_archive_once(pin, staged, monkeypatch):
    passes, read = [], unpack._read
    monkeypatch.setattr(unpack, "_read", lambda *args: (passes.append(args[1]), read(*args)))
    archive = pin("tensorrt", "t.tar.gz", vendors.tensorrt_linux())
    shipped, for_build = staged([archive], role="runtime", oss=Oss(ref="v10.13.3"))
    assert list(for_build) == ["tensorrt/include/NvInferVersion.h"]
    assert shipped.keys() == LINUX_FILES.keys() - for_build.keys()
    assert passes.count("t.tar.gz") == 1
    assert staged([archive], role="runtime", oss=Oss(ref="v10.13.3")) == (shipped, for_build)
    assert staged([archive], role="runtime") == (shipped, {})


@pytest.mark.parametrize(
    ("version", "dll", "has_bindings"),
    [
        ("7.0.0.11", "lib/nvinfer.dll", False),
        ("8.5.2.2", "lib/nvinfer.dll", True),
        ("10.13.3.9", "lib/nvinfer_10.dll", True),
        ("10.14.1.48", "bin/nvinfer_10.dll", True),
        ("11.0.0.114", "bin/nvinfer_11.dll", True),
    ],
)
def test_tensorrt_on_windows(pin, staged, version, dll, has_bindings):
    archive = pin("tensorrt", "t.zip", vendors.tensorrt_windows(version))
    shipped, _ = staged([archive], "win-64", python="3.8.20")
    assert {f"tensorrt/{dll}", "tensorrt/bin/trtexec.exe"} <= shipped.keys()
    assert ("env/Lib/site-packages/tensorrt/__init__.py" in shipped) == has_bindings


def redist(pin, name, *files, kind="cuda", **fields):
    file = f"{name}-1.0-archive.zip"
    members = vendors.placeholders(*files)
    return pin(kind, file, vendors.redist(file, members), name, **fields)


def test_redists_merge_into_one_toolkit(pin, staged):
    pins = [
        redist(pin, "cuda_cudart", "bin/x64/cudart64_13.dll", "include/cuda.h", "lib/cudart.lib"),
        redist(pin, "cuda_nvcc", "bin/nvcc.exe", "nvvm/bin/cicc.exe", build_only=True),
        redist(pin, "vs", "visual_studio_integration/MSBuildExtensions/a.props", build_only=True),
        redist(pin, "cudnn", "bin/cudnn64_9.dll", "lib/x64/cudnn.lib", kind="cudnn"),
    ]
    shipped, for_build = staged(pins, "win-64", role="runtime", oss=Oss(ref="v10.13.3"))
    assert set(shipped) == {
        "cuda/bin/cudart64_13.dll",
        "cuda/licenses/cuda_cudart/LICENSE",
        "cudnn/bin/cudnn64_9.dll",
        "cudnn/licenses/cudnn/LICENSE",
    }
    assert {path for path in for_build if "licenses" not in path} == {
        "cuda/bin/nvcc.exe",
        "cuda/extras/visual_studio_integration/MSBuildExtensions/a.props",
        "cuda/include/cuda.h",
        "cuda/lib/x64/cudart.lib",
        "cuda/nvvm/bin/cicc.exe",
        "cudnn/lib/x64/cudnn.lib",
    }


def test_of_an_installer_only_the_toolkit_is_taken(pin, staged):
    pins = [
        pin("cuda", "cuda_10.2.89_441.22_win10.exe", vendors.cuda_10_installer()),
        pin("cudnn", "cudnn-10.2-windows10-x64-v7.6.5.32.zip", vendors.cudnn_7_windows()),
    ]
    assert set(staged(pins, "win-64")[0]) == {
        "cuda/bin/cublas64_10.dll",
        "cuda/bin/cudart64_102.dll",
        "cuda/bin/nvcc.exe",
        "cuda/extras/visual_studio_integration/MSBuildExtensions/CUDA 10.2.props",
        "cuda/include/cublas_v2.h",
        "cuda/include/cuda_runtime.h",
        "cuda/lib/x64/cublas.lib",
        "cuda/lib/x64/cudart.lib",
        "cuda/licenses/cuda/EULA.txt",
        "cuda/nvvm/bin/cicc.exe",
        "cudnn/bin/cudnn64_7.dll",
        "cudnn/include/cudnn.h",
        "cudnn/lib/x64/cudnn.lib",
    }


def test_later_installers_have_their_components_two_deep(pin, staged):
    members = vendors.placeholders("cuda_nvcc/nvcc/bin/nvcc.exe", "nsight_compute/a/bin/ncu.exe")
    assert set(staged([pin("cuda", "cuda.exe", members)], "win-64")[0]) == {"cuda/bin/nvcc.exe"}


def test_a_copy_of_an_installed_linux_toolkit(pin, staged):
    members = {
        "bin/nvcc": b"",
        "extras/CUPTI/lib64/libcupti.so": b"",
        "include": Link("targets/x86_64-linux/include"),
        "lib64": Link("targets/x86_64-linux/lib"),
        "targets/x86_64-linux/include/cuda.h": b"",
        "targets/x86_64-linux/lib/libcudart.so.12": b"",
        "targets/x86_64-linux/lib/libcudart.so": Link("libcudart.so.12"),
    }
    assert staged([pin("cuda", "cuda.tar.xz", vendors.under("cuda-12.9", members))])[0] == {
        "cuda/bin/nvcc": None,
        "cuda/include/cuda.h": None,
        "cuda/lib/libcudart.so.12": None,
        "cuda/lib/libcudart.so": "libcudart.so.12",
        "cuda/lib64": "lib",
    }


def test_an_archive_with_no_toolkit_in_it_is_refused(pin, staged):
    with pytest.raises(BadInput, match="no bin, include or lib folder"):
        staged(
            [pin("cuda", "network.exe", vendors.placeholders("setup.exe", "EULA.txt"))], "win-64"
        )


def test_a_listed_archive_and_its_strip(pin, staged, caplog):
    def stage(strip):
        listed = Archive(name="opencv", url=found.url, strip=strip, bin=["build/x64/*/bin"])
        return staged([found], "win-64", archives=[listed])[0]

    found = pin("archive", "opencv.exe", vendors.opencv_3_windows(), "opencv")
    assert "opencv/build/x64/vc15/bin/opencv_world340.dll" in stage(1)
    assert not caplog.text
    stage(0)
    assert "no folder build/x64/*/bin. Its top folders are: opencv." in caplog.text
    with pytest.raises(BadInput, match="no files left after `strip: 9`"):
        stage(9)


def test_build_tools_get_a_bin_folder(pin, staged):
    pins = [
        pin("archive", "cmake.zip", vendors.placeholders("cmake-3.19.4/bin/cmake.exe"), "cmake"),
        pin("archive", "ninja.zip", vendors.placeholders("ninja.exe"), "ninja"),
    ]
    assert set(staged(pins, "win-64")[0]) == {"cmake/bin/cmake.exe", "ninja/bin/ninja.exe"}
