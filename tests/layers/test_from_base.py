"""What `from: base` finds in a base, and links or copies."""

import pytest

from support.plans import layer_of
from trtstack.layers import from_base, packing
from trtstack.layers.plan import LayerPlan
from trtstack.lock.model import Lock
from trtstack.lock.pins import BasePin
from trtstack.manifest.model import Build, Target
from trtstack.oci.image import Image

LIB, INCLUDE = "usr/lib/aarch64-linux-gnu", "usr/include/aarch64-linux-gnu"
TOOLKIT = "usr/local/cuda-12.6/targets/aarch64-linux"
JETPACK = {
    f"{LIB}/libc.so.6": "glibc",
    f"{LIB}/libnvinfer.so.10.3.0": "nvinfer",
    f"{LIB}/libnvinfer.so.10": ("link", "libnvinfer.so.10.3.0"),
    f"{LIB}/libcudnn.so.9": "cudnn",
    f"{INCLUDE}/NvInfer.h": "header",
    f"{INCLUDE}/gnu-versions.h": "glibc's",
    f"{INCLUDE}/cudnn_v9.h": "cudnn's header",
    "etc/alternatives/libcudnn": ("link", f"/{INCLUDE}/cudnn_v9.h"),
    "usr/include/cudnn.h": ("link", "/etc/alternatives/libcudnn"),
    "usr/src/tensorrt/bin/trtexec": "program",
    "opt/venv/lib/site-packages/tensorrt_libs/libnvinfer.so.8": "another",
    f"{TOOLKIT}/include/cuda_runtime.h": "cuda's header",
    f"{TOOLKIT}/include/crt/host_config.h": "",
    f"{TOOLKIT}/lib/libcudart.so.12": "cudart",
    f"{TOOLKIT}/lib/libcublas_static.a": "large",
    "usr/local/cuda-12.6/include": ("link", "targets/aarch64-linux/include"),
    "usr/local/cuda-12.6/lib64": ("link", "targets/aarch64-linux/lib"),
    "usr/local/cuda": ("link", "/usr/local/cuda-12.6"),
}


@pytest.fixture
def staged(tmp_path, own_store, monkeypatch):
    """Each link's target or file's text under <root>: of what ships, and of what serves builds."""

    def stage(members, config=b"{}", **keys):
        image = Image(config, (layer_of(tmp_path / "base.tar", members),))
        monkeypatch.setattr(from_base.sources, "base_image", lambda *_: image)
        versions = {"tensorrt": "10.3", "cuda": "12.6", "cudnn": "9.3"}
        keys |= {key: {"version": version, "from": "base"} for key, version in versions.items()}
        target = Target(stack="sample", platform="linux-aarch64", **keys)
        plan = LayerPlan(
            target, Lock(target.platform, versions, base=BasePin("jetpack", "sha256:1"))
        )
        halves = {}, {}
        with plan.workbench(own_store) as workbench:
            for part in plan.parts:
                with packing.staged(plan.recipes([part])[0], workbench) as entries:
                    halves[part.build_only].update(
                        (e.path.removeprefix("opt/trtstack/"), e.link or e.content.read_text())
                        for e in entries
                    )
        return halves

    return stage


def test_only_links_ship_and_none_to_the_bases_own_files(staged):
    assert staged(JETPACK) == (
        {
            "tensorrt/lib/libnvinfer.so": "libnvinfer.so.10",
            "tensorrt/lib/libnvinfer.so.10": f"/{LIB}/libnvinfer.so.10",
            "tensorrt/lib/libnvinfer.so.10.3.0": f"/{LIB}/libnvinfer.so.10.3.0",
            "tensorrt/include/NvInfer.h": f"/{INCLUDE}/NvInfer.h",
            "tensorrt/bin/trtexec": "/usr/src/tensorrt/bin/trtexec",
            "cudnn/lib/libcudnn.so": "libcudnn.so.9",
            "cudnn/lib/libcudnn.so.9": f"/{LIB}/libcudnn.so.9",
            "cudnn/include/cudnn.h": "/usr/include/cudnn.h",
            "cuda": "/usr/local/cuda",
        },
        {},
    )


def test_the_copy_that_the_base_itself_would_load_is_taken(staged):
    config = b'{"config": {"Env": ["LD_LIBRARY_PATH=/work/trt/"]}}'
    shipped, _ = staged(JETPACK | {"work/trt/libnvinfer.so.10": "own"}, config)
    assert shipped["tensorrt/lib/libnvinfer.so.10"] == "/work/trt/libnvinfer.so.10"


def test_a_cross_builder_gets_copies_of_what_it_compiles_against(staged):
    assert staged(JETPACK, builds=[Build(name="app", path="/app")])[1] == {
        "tensorrt/lib/libnvinfer.so": "libnvinfer.so.10",
        "tensorrt/lib/libnvinfer.so.10": "libnvinfer.so.10.3.0",
        "tensorrt/lib/libnvinfer.so.10.3.0": "nvinfer",
        "tensorrt/include/NvInfer.h": "header",
        "cudnn/lib/libcudnn.so": "libcudnn.so.9",
        "cudnn/lib/libcudnn.so.9": "cudnn",
        "cudnn/include/cudnn.h": "cudnn's header",
        "cuda/include/cuda_runtime.h": "cuda's header",
        "cuda/include/crt/host_config.h": "",
        "cuda/lib/libcudart.so.12": "cudart",
        "cuda/lib64": "lib",
    }


def test_what_the_base_lacks_is_named(staged, monkeypatch):
    said = []
    monkeypatch.setattr(from_base.log, "warning", lambda text, *args: said.append(text % args))
    assert staged({"etc/hostname": ""}) == ({}, {})
    assert said == [
        "the base has no file for <root>/tensorrt/lib",
        "the base has no /usr/local/cuda, so only its loader can find CUDA",
        "the base has no file for <root>/cudnn/lib",
    ]
