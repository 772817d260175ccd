"""TensorRT from wheels and from the base, against loopback indexes."""

import pytest
import yaml

from support.fileserver import closed_port
from support.indexes import WheelIndex
from trtstack.errors import BadInput, Unreachable
from trtstack.manifest.settings import KNOWN_INDEXES

LINUX = "manylinux_2_28_x86_64"
BASE = {"windows": None, "linux": {"base": f"a.example/tensorrt@sha256:{'1' * 64}"}}


@pytest.fixture
def nvidia(server, index, workspace):
    """NVIDIA's index, behind a mirror, so that no setting names it."""
    made = WheelIndex(server, "nvidia")
    workspace.settings(indexes={"default": index.url}, mirrors={KNOWN_INDEXES["nvidia"]: made.url})
    return made


@pytest.fixture
def publish(index, nvidia):
    def add(version, libs=True, python="cp312"):
        index.add("tensorrt-cu12-bindings", version, tag=f"{python}-none-{LINUX}")
        index.add_sdist("tensorrt-cu12-libs", version)
        if libs:
            needs = ["nvidia-cuda-runtime-cu12"]
            return nvidia.add("tensorrt-cu12-libs", version, needs, tag=f"py2.py3-none-{LINUX}")

    return add


def ask(workspace, version, provider="pip", **keys):
    """The quick start's Python and CUDA, so that locking needs no solve."""
    tensorrt = {"version": version, "flavor": "full", "from": provider}
    return workspace.slim(**{"cuda": "12.9", "tensorrt": tensorrt, **keys})


def wheels(lock):
    return [(wheel.name, wheel.version, wheel.index) for wheel in lock.wheels]


def test_the_libraries_come_from_nvidias_index_and_bring_no_second_cuda(workspace, publish):
    libs = publish("10.13.3.9")
    lock = ask(workspace, "10.13.3.9").lock()
    assert wheels(lock) == [
        ("tensorrt-cu12-libs", "10.13.3.9", "nvidia"),
        ("tensorrt-cu12-bindings", "10.13.3.9", None),
    ]
    assert (lock.wheels[0].sha256, lock.versions["tensorrt"]) == (libs.sha256, "10.13.3.9")
    assert (lock.archives, lock.commits) == ((), ())


@pytest.mark.parametrize(
    ("asked", "locked"),
    [
        ("10.3.0.26", "10.3.0"),
        ("10.1", "10.1.0"),
        ("10.13", "10.13.2.6.post1"),
        ("10", "10.13.2.6.post1"),
    ],
)
def test_the_newest_release_with_both_wheels_is_taken(workspace, publish, asked, locked):
    for version in ("10.1.0", "10.3.0", "10.13.2.6", "10.13.2.6.post1", "10.14.0b1"):
        publish(version)
    publish("10.13.3.9", libs=False)
    lock = ask(workspace, asked).lock()
    assert {wheel.version for wheel in lock.wheels} == {locked}
    assert lock.versions["tensorrt"] == locked.removesuffix(".post1")


def test_a_pin_stays_and_needs_no_index(workspace, publish):
    publish("10.13.2.6")
    first = ask(workspace, "10.13").lock()
    publish("10.13.3.9")
    assert ask(workspace, "10").lock(offline=True).wheels == first.wheels


def test_a_wheel_that_requires_tensorrt_gets_the_stacks(workspace, publish, index):
    publish("10.13.3.9")
    index.add("detector", "1.0", ["tensorrt>=10.13", "tensorrt-cu12-libs"])
    lock = ask(workspace, "10.13", pip=["detector"]).lock()
    assert [name for name, _, _ in wheels(lock)] == [
        "detector",
        "tensorrt-cu12-libs",
        "tensorrt-cu12-bindings",
    ]
    assert ask(workspace, "10", pip=["detector"]).lock(offline=True).wheels == lock.wheels


def test_no_wheel_for_this_python_is_named(workspace, publish):
    publish("10.13.3.9", python="cp310")
    with pytest.raises(BadInput, match=r"no wheel for Python 3\.12.*bindings are 10\.13\.3\.9"):
        ask(workspace, "10.13.3.9").lock()


def test_a_release_with_no_wheels_for_this_cuda_is_refused(workspace, nvidia):
    with pytest.raises(BadInput, match=r"7\.2 has no wheels for linux-64 and CUDA 12\.9"):
        ask(workspace, "7.2", cudnn={"version": "8.9", "from": "base"}).lock()


def test_the_table_stands_in_for_the_index_only_where_it_has_the_release(workspace, index):
    index.add("tensorrt-cu12-bindings", "10.13.3.9", tag=f"cp312-none-{LINUX}")
    with closed_port() as host:
        workspace.settings(indexes={"default": index.url, "nvidia": f"http://{host}/"})
        assert ask(workspace, "10.13.3.9").lock().wheels[0].sha256.startswith("bf2008ec")
        with pytest.raises(Unreachable, match="tensorrt-cu12-libs"):
            ask(workspace, "10.12").lock()


def test_another_provider_makes_a_lock_stale_and_naming_the_default_does_not(workspace, publish):
    publish("10.13.3.9")
    ask(workspace, "10.13.3.9", None).lock()
    assert ask(workspace, "10.13.3.9", "archive").reasons() == []
    assert ask(workspace, "10.13.3.9").reasons() == [
        "tensorrt: was 10.13.3.9, is now 10.13.3.9 from pip"
    ]


def test_an_older_image_format_is_kept_in_a_lock_that_older_releases_refuse(workspace, publish):
    publish("10.13.3.9")
    ask(workspace, "10.13.3.9", None).lock()
    workspace.pins.write_text(workspace.pins.read_text().replace("2\nimage_format: 2", "1"))
    assert ask(workspace, "10.13.3.9").lock().image_format == 1
    assert yaml.safe_load(workspace.pins.read_bytes())["format"] == 2


def test_the_base_gets_bindings_alone_and_no_cuda(workspace, publish):
    publish("10.13.3.9")
    cuda, cudnn = ({"version": version, "from": "base"} for version in ("12.9", "9.10"))
    lock = ask(workspace, "10.13.3.9", "base", cuda=cuda, cudnn=cudnn, targets=BASE).lock()
    assert wheels(lock) == [("tensorrt-cu12-bindings", "10.13.3.9", None)]
    assert [package.name for package in lock.conda if "cud" in package.name] == []
    assert (lock.versions["cudart"], lock.versions["cudnn"]) == ("12.9", "9.10")


@pytest.mark.parametrize("version", ["8.6.3", "10.12.0.36"])
def test_the_base_does_without_bindings_that_do_not_exist(workspace, publish, version):
    publish("10.13.3.9")
    cuda = {"version": "12.9", "from": "base"}
    lock = ask(workspace, version, "base", cuda=cuda, targets=BASE).lock()
    assert (lock.wheels, lock.versions["tensorrt"]) == ((), version)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["build", "--base", "ubuntu:24.04"], "--base cannot"),
        (["export", "--out", "out"], "no base image"),
    ],
)
def test_what_would_lose_the_base_is_refused(workspace, flags, said):
    assert said in ask(workspace, "10.13.3.9", "base", targets=BASE).run(*flags, status=2).stderr
