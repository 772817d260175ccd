"""Who provides a target's TensorRT, and what each product's files are called."""

import pytest

from trtstack.manifest.model import Target
from trtstack.platforms import LINUX_64, WIN_64
from trtstack.tensorrt.products import FULL, RTX
from trtstack.tensorrt.providers import install_of, provider_of


def target(**tensorrt):
    return Target(stack="sample", cuda="12.9", tensorrt=tensorrt or None)


def test_a_stack_with_no_tensorrt_has_no_install():
    assert install_of(target(), {}) is None


def test_full_tensorrt_is_an_archive_with_folders_of_its_own():
    full = target(version="10.13")
    provider, install = provider_of(full), install_of(full, {"tensorrt": "10.13.3.9"})
    assert provider.wheel_specs("12") == []
    assert provider.vendor_archive("12.9", ["10.13.0.35"]).version == "10.13.0.35"
    assert "tensorrt-cu12-libs" in provider.distributions("12")
    assert (install.product, install.version) == (FULL, "10.13.3.9")
    assert install.folders.headers == "tensorrt/include"


def test_an_archive_that_the_manifest_gives_is_not_looked_up():
    own = target(version="99.1", url="https://a.example/tensorrt.tar.gz")
    assert provider_of(own).vendor_archive("12.9", []) is None


def test_rtx_is_two_wheels_in_the_prefix():
    rtx = target(version="1.4", flavor="rtx")
    provider = provider_of(rtx)
    assert provider.wheel_specs("12") == [
        "tensorrt-rtx-cu12-libs==1.4.*",
        "tensorrt-rtx-cu12-bindings==1.4.*",
    ]
    assert provider.vendor_archive("12.9", []) is None
    assert provider.locked_version({"tensorrt": "8.5", "tensorrt-rtx-libs": "1.4.0"}) == "1.4.0"
    assert install_of(rtx, {"tensorrt": "1.4.0"}).folders is None


@pytest.mark.parametrize(
    ("product", "version", "platform", "files"),
    [
        (FULL, "7.0.0.11", WIN_64, "nvinfer.dll nvonnxparser.dll"),
        (FULL, "10.13.3", WIN_64, "nvinfer_10.dll nvonnxparser_10.dll nvinfer_builder_resource*"),
        (
            FULL,
            "8.4",
            LINUX_64,
            "libnvinfer.so.8 libnvonnxparser.so.8 libnvinfer_builder_resource*",
        ),
        (RTX, "1.4.0.76", WIN_64, "tensorrt_rtx_1_4.dll tensorrt_onnxparser_rtx_1_4.dll"),
        (RTX, "1.4.0.76", LINUX_64, "libtensorrt_rtx.so.1 libtensorrt_onnxparser_rtx.so.1"),
    ],
)
def test_the_libraries_that_build_an_engine(product, version, platform, files):
    assert product.builder_libraries(version, platform) == files.split()
