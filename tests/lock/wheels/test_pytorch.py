"""One provider for each CUDA library, and a PyTorch for the stack's CUDA."""

import pytest

from support.indexes import WheelIndex
from trtstack.errors import BadInput

# Made-up releases, with the shape of PyTorch's own requirements: (cudart, cuDNN).
RELEASES = {
    "1.0": ("11.8", "8.9"),
    "2.0": ("12.4", "9.1"),
    "2.1": ("12.8", "9.10"),
    "2.2": ("12.8", "9.19"),
    "3.0": ("13.0", "9.19"),
}


@pytest.fixture(autouse=True)
def releases(index):
    for torch, (cuda, cudnn) in RELEASES.items():
        suffix = "" if cuda == "13.0" else f"-cu{cuda[:2]}"
        needs = {
            f"nvidia-{part}{suffix}": cuda for part in ("cuda-runtime", "cublas", "cuda-nvrtc")
        }
        needs[f"nvidia-cudnn-cu{cuda[:2]}"] = cudnn
        for name, version in needs.items():
            index.add(name, version)
        index.add("torch", torch, [f"{name}=={version}" for name, version in needs.items()])
    index.add("torch", "0.9")


def versions(lock):
    return {wheel.name: wheel.version for wheel in lock.wheels}


def test_with_cuda_from_conda_torch_is_for_its_major_and_brings_no_second_cudart(workspace):
    """NVIDIA/TensorRT#4545: an open dependency moved to CUDA 13 once that was published."""
    lock = workspace.slim(cuda="12.9", pip=["torch"]).lock()
    assert versions(lock)["torch"] == "2.2"
    assert "cuda-cudart" in {package.name for package in lock.conda}
    assert [name for name in versions(lock) if "runtime" in name or "cu13" in name] == []
    assert "nvidia-cublas-cu12" in versions(lock)


def test_with_cuda_from_pip_conda_brings_none(workspace):
    keys = {"cuda": {"version": "12.8", "from": "pip"}, "cudnn": {"version": "9.10", "from": "pip"}}
    lock = workspace.slim(**keys, pip=["torch"]).lock()
    assert (versions(lock)["torch"], lock.versions["cudart"], lock.versions["cudnn"]) == (
        "2.1",
        "12.8",
        "9.10",
    )
    assert [package.name for package in lock.conda if package.name.startswith("cu")] == []


def test_an_archive_of_cudnn_replaces_the_wheel_and_bounds_torch(workspace):
    cudnn = {"version": "9.10", "url": "https://example.invalid/cudnn.zip", "sha256": "0" * 64}
    found = versions(
        workspace.slim(cuda={"version": "12.8", "from": "pip"}, cudnn=cudnn, pip=["torch"]).lock()
    )
    assert found["torch"] == "2.1"
    assert "nvidia-cudnn-cu12" not in found


@pytest.mark.parametrize("spec", ["torch==3.0", "torch==1.0", "torch==0.9"])
def test_a_torch_for_another_cuda_is_refused_with_those_that_fit(workspace, spec):
    with pytest.raises(BadInput) as raised:
        workspace.slim(cuda="12.9", pip=[spec]).lock()
    assert raised.value.fix.endswith(": 2.2, 2.1, 2.0.")


def test_pytorchs_own_index_names_the_cuda_in_the_version(workspace, index, server):
    own = WheelIndex(server, "torch")
    own.add("torch", "2.5+cu118")
    workspace.settings(indexes={"default": index.url, "torch": own.url})
    workspace.slim(cuda="12.9", pip=[{"spec": "torch", "index": "torch"}])
    with pytest.raises(BadInput, match=r"not built for CUDA 12\.9") as raised:
        workspace.lock()
    assert "No torch on that index" in raised.value.fix
    own.add("torch", "2.5+cu129")
    assert [wheel.file for wheel in workspace.lock().wheels] == ["torch-2.5+cu129-py3-none-any.whl"]


@pytest.mark.slow
def test_the_real_index_gives_a_torch_for_cuda_12(workspace):
    workspace.settings()
    found = versions(workspace.slim(cuda="12.9", pip=["torch"]).lock())
    assert {"torch", "nvidia-cublas-cu12", "nvidia-cudnn-cu12"} <= set(found)
    assert not {"nvidia-cuda-runtime-cu12", "nvidia-cuda-runtime", "nvidia-cublas"} & set(found)
