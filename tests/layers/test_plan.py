from dataclasses import replace

import pytest

from support.plans import SCRATCH, layer_of, package, plan_of
from trtstack.errors import BadInput
from trtstack.layers import packing
from trtstack.layers.assignment import conda_layer, wheel_layer
from trtstack.layers.variables import Search, Variables, own_variables
from trtstack.lock.model import Lock
from trtstack.lock.pins import BasePin
from trtstack.manifest.model import Target


def lock_with(*packages, python="3.12.1"):
    conda = (*map(package, SCRATCH), package("python", python), *packages)
    return Lock("linux-64", {"python": python}, conda)


def keys(folder, lock):
    return {recipe.name: recipe.key for recipe in plan_of(folder, lock).layers.shipped}


def changed(before, after):
    return {name for name in after if after[name] != before.get(name)}


@pytest.mark.parametrize(
    ("name", "layer"),
    [
        ("libgcc", "runtimes"),
        ("libgcc-devel_linux-64", "toolchain"),
        ("cuda-cudart", "cuda"),
        ("cuda-cudart-dev_linux-64", "toolchain"),
        ("libcublas", "cuda"),
        ("libcudnn-dev", "cudnn"),
        ("libcups", "conda"),
        ("numpy", "conda"),
    ],
)
def test_conda_packages_have_fixed_layers(name, layer):
    assert conda_layer(name) == layer


def test_nvidias_wheels_share_the_layers_of_its_conda_packages():
    names = ("nvidia-cudnn-cu12", "nvidia-cublas-cu12", "tensorrt-rtx-cu12-libs", "torch")
    assert list(map(wheel_layer, names)) == ["cudnn", "cuda", "tensorrt", "wheels"]


def test_another_package_changes_one_key(tmp_path):
    before = keys(tmp_path, lock_with(package("cuda-cudart")))
    after = keys(tmp_path, lock_with(package("cuda-cudart"), package("jq")))
    assert changed(before, after) == {"conda"}


def test_another_python_changes_only_the_layers_with_python_code(tmp_path):
    others = (package("cuda-cudart"), package("gcc"), package("six", depends={"python": ""}))
    before = keys(tmp_path, lock_with(*others))
    assert changed(before, keys(tmp_path, lock_with(*others, python="3.11.9"))) == {
        "python",
        "conda",
    }


def test_build_only_packages_are_in_the_builder_alone(tmp_path):
    plan = plan_of(tmp_path, lock_with(package("gcc", build_only=True))).layers
    assert "gcc 1.0" not in [item for recipe in plan.shipped for item in recipe.holds]
    assert (plan.builder[-1].name, plan.builder[-1].holds) == ("toolchain-build", ("gcc 1.0",))


def test_scratch_needs_its_packages_and_another_base_does_not(tmp_path):
    lock = Lock("linux-64", conda=(package("libgcc"),))
    with pytest.raises(BadInput, match="bash, coreutils"):
        keys(tmp_path, lock)
    assert list(keys(tmp_path, replace(lock, base=BasePin("ubuntu:24.04", None)))) == ["runtimes"]


def test_globs_become_the_folders_that_they_match():
    search = Search((), ("sdk/lib", "sdk/third/*/lib"), ())
    folders = ["sdk/third/b/lib", "sdk/third/a/lib", "sdk/third/a/deep/lib"]
    assert search.expanded(folders).libraries == ("sdk/lib", "sdk/third/a/lib", "sdk/third/b/lib")


def test_a_manifests_search_path_goes_in_front_of_ours():
    target = Target(stack="s", env={"PATH": "/app/bin:$PATH", "NOTE": "$PATH"})
    own = own_variables(target, Variables({"PATH": ("/ours",)}), "/root")
    assert own.over({"PATH": "/ours"}, ":") == {"PATH": "/app/bin:/ours", "NOTE": "$PATH"}


def test_a_path_in_two_layers_is_reported(tmp_path, own_store, monkeypatch):
    said = []
    monkeypatch.setattr(packing.log, "warning", lambda text, *args: said.append(text % args))
    lower = layer_of(tmp_path / "python.tar", {"bin": 0o755, "bin/tool": "old"})
    upper = layer_of(tmp_path / "conda.tar", {"bin": 0o755, "bin/tool": "new", "bin/other": ""})
    packing.warn_of_overlaps([lower, upper], own_store)
    assert said == ["the layers python and conda both hold 1 path(s), and conda wins: /bin/tool"]
