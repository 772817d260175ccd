"""Real conda-lock, against a channel on loopback."""

import time

import pytest

from support.fileserver import FileServer, closed_port
from support.indexes import CondaChannel
from trtstack.errors import BadInput, Unreachable

pytestmark = pytest.mark.slow


def on(base="ubuntu:22.04", **keys):
    return {"role": "runtime", "targets": {"linux": {"base": f"{base}@sha256:{'0' * 64}"}}, **keys}


def builds(lock):
    return {p.name: f"{p.version} {p.build}".removesuffix(" 0") for p in lock.conda}


def test_pins_stay_until_they_no_longer_fit_or_until_update(workspace, channel, server):
    for name in ("kept", "shared"):
        channel.add(name, "1")
    channel.add("first", "1", ["shared"])
    workspace.write(**on(conda=["first", "kept"])).lock()
    assert server.host not in workspace.conda_lock.read_text("utf-8")

    for name in ("kept", "shared", "libgcc"):
        channel.add(name, "2")
    channel.add("second", "1", ["shared >=2"])
    found = builds(workspace.write(**on(conda=["first", "kept", "second"])).lock())
    assert (found["shared"], found["kept"], found["libgcc"]) == ("2", "1", "1")

    found = builds(workspace.write(**on(conda=["kept"])).lock(offline=True))
    assert found == {"kept": "1", "libgcc": "1", "libstdcxx": "1"}

    workspace.pins.write_text("damaged", "utf-8")
    assert builds(workspace.lock(update=True))["kept"] == "2"


def test_a_new_python_gets_the_same_numpy(workspace, channel):
    def release(numpy):
        for minor in (11, 12):
            channel.add("numpy", numpy, [f"python >=3.{minor},<3.{minor + 1}"], f"py3{minor}")

    channel.add("python", "3.11.1")
    channel.add("python", "3.12.1")
    release("1.0")
    workspace.write(**on(python="3.11", conda=["numpy"])).lock()
    release("2.0")
    assert (
        builds(workspace.write(**on(python="3.12", conda=["numpy"])).lock())["numpy"] == "1.0 py312"
    )


def test_the_solve_is_for_the_targets_glibc_and_cuda_and_not_the_hosts(
    workspace, channel, monkeypatch
):
    """conda/conda-lock#85: a GPU build was chosen or not by a virtual package."""
    monkeypatch.setenv("CONDA_OVERRIDE_CUDA", "13.0")
    channel.add("cuda-version", "12.4")
    channel.add("cuda-cudart", "12.4.1")
    for version, needs in enumerate(["python_abi", "__cuda >=12", "__cuda >=13"]):
        channel.add("gpu", str(version), [needs])
    for version, glibc in enumerate(["2.17", "2.31", "2.34"]):
        channel.add("tool", str(version), [f"__glibc >={glibc}"])
    keys = {"cuda": "12.4", "conda": ["gpu", "tool"]}
    found = builds(workspace.write(**on("ubuntu:20.04", **keys)).lock())
    assert (found["gpu"], found["tool"]) == ("1", "1")
    assert builds(workspace.write(**on("ubuntu:18.04", **keys)).lock())["tool"] == "0"


def test_an_unsolvable_spec_shows_the_conflict_and_keeps_the_lock(workspace, channel):
    channel.add("tool", "1", ["libgcc >=9"])
    workspace.write(**on()).lock()
    before = workspace.pins.read_bytes(), workspace.conda_lock.read_bytes()
    error = (
        workspace.write(**on(conda=["tool", "nmupy"])).run("lock", "--json", status=2).json["error"]
    )
    assert "nmupy" in error["message"]
    assert "libgcc >=9" in error["message"]
    assert "loosen" in error["fix"]
    assert (workspace.pins.read_bytes(), workspace.conda_lock.read_bytes()) == before


def test_the_manifests_spec_cannot_silently_replace_ours(workspace, channel):
    for version in ("3.11.1", "3.12.1"):
        channel.add("python", version)
    assert (
        builds(workspace.write(**on(python="3.11", conda=["python>=3"])).lock())["python"]
        == "3.11.1"
    )


def test_a_protected_mirror_leaves_no_trace_in_the_lock(
    workspace, channel, server, store, monkeypatch
):
    started = time.time() - 1
    monkeypatch.setenv("MIRROR_PASSWORD", "s3cret")
    monkeypatch.setenv("MIRROR_USER", "ci")
    own = CondaChannel(server, "ours")
    own.add("tool", "1")
    with FileServer(authorization="Basic Y2k6czNjcmV0") as mirror:
        mirrored = CondaChannel(mirror)
        for name in ("libgcc", "libstdcxx"):
            mirrored.add(name, "7")
        login = {"user": "env:MIRROR_USER", "password": "env:MIRROR_PASSWORD"}
        workspace.settings(mirrors={server.url: mirror.url}, credentials={mirror.url: login})
        lock = workspace.write(**on(conda=["tool"], channels=["conda-forge", own.url])).lock()
    assert {p.name: p.url for p in lock.conda if p.name != "libstdcxx"} == {
        "libgcc": "${CONDA_CHANNEL_ALIAS}/conda-forge/noarch/libgcc-7-0.conda",
        "tool": f"{own.url}/noarch/tool-1-0.conda",
    }
    written = [*workspace.root.rglob("*.y*ml"), *store.root.glob("folders/repodata/*/cache/*.*")]
    recent = [path for path in written if path.stat().st_mtime >= started]
    assert len(recent) > 4
    assert not [path for path in recent if b"s3cret" in path.read_bytes()]


def test_a_channel_that_is_down_is_unreachable(workspace, channel, monkeypatch):
    with closed_port() as host, pytest.raises(Unreachable, match="the conda channel conda-forge"):
        monkeypatch.setenv("CONDA_CHANNEL_ALIAS", f"http://{host}")
        workspace.write(**on()).lock()


def test_windows_takes_cuda_from_conda_only_where_that_solves(workspace, channel, index):
    channel.add("python", "3.12.1")
    channel.add("cuda-version", "12.9")
    index.add("nvidia-cuda-runtime-cu12", "12.9.1", tag="py3-none-win_amd64")
    target = {"platform": "win-64", "base": f"servercore@sha256:{'0' * 64}"}
    keys = {"python": "3.12", "cuda": "12.9", "role": "runtime", "targets": {"windows": target}}
    assert workspace.write(**keys).lock().versions["cudart"] == "12.9.1"

    channel.add("cuda-cudart", "12.9.2")
    assert workspace.write(**keys, conda=["ucrt"]).lock().versions["cudart"] == "12.9.1"
    updated = workspace.lock(update=True)
    assert (updated.versions["cudart"], updated.wheels) == ("12.9.2", ())


def test_a_spec_that_conda_cannot_parse_is_named(workspace):
    with pytest.raises(BadInput, match="is not a conda spec"):
        workspace.slim(conda=["numpy>=>1|"]).lock()
