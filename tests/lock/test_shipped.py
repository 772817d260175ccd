"""The committed locks."""

import subprocess
import sys

import pytest

from support.cli import trtstack
from support.needs import REPO
from trtstack import process
from trtstack.compat import facts
from trtstack.fetch.programs import install as install_program
from trtstack.lock import formats, lockfiles, locking
from trtstack.manifest.load import load_stack, stack_names
from trtstack.net import solver_env

PAIRS = {
    f"{stack.name}:{target.name}": (stack, target)
    for stack in (load_stack(name, REPO) for name in stack_names(REPO))
    for target in stack.targets
}


def lock_of(name):
    return locking.current(*PAIRS[name])


def shipped(lock):
    return {
        pin.name
        for pins in (lock.conda, lock.wheels, lock.archives)
        for pin in pins
        if not pin.build_only
    }


@pytest.mark.parametrize("name", PAIRS)
def test_lock_is_fresh_unedited_and_names_no_registry(name):
    stack, target = PAIRS[name]
    assert locking.state(stack, target).reasons == [], "run `trtstack lock`"
    record = lockfiles.read(REPO, stack.name, target.name)
    pins, conda = lockfiles.paths(REPO, stack.name, target.name)
    assert formats.pins_text(record) == pins.read_text("utf-8")
    assert formats.conda_text(record, stack.path.name) == conda.read_text("utf-8")
    assert all(p.url.startswith("${CONDA_CHANNEL_ALIAS}/conda-forge/") for p in record.lock.conda)
    assert not any(wheel.path for wheel in record.lock.wheels)


def test_no_lock_outlives_its_target():
    expected = {p for s, t in PAIRS.values() for p in lockfiles.paths(REPO, s.name, t.name)}
    assert set((REPO / "lockfiles").glob("*/*")) == expected


def test_quick_start_ships_cudart_and_no_toolkit():
    lock = lock_of("rtx1.4-cu12.9:linux")
    assert {name for name in shipped(lock) if "cuda" in name or "cublas" in name} == {
        "cuda-cudart",
        "cuda-cudart_linux-64",
        "cuda-version",
    }
    assert not {"gcc", "sysroot_linux-64"} & shipped(lock)
    assert lock.pending() == []


def test_flagship_is_fully_pinned_from_the_tables():
    lock = lock_of("trt10.13-cu12.9:linux")
    tensorrt = next(pin for pin in lock.archives if pin.kind == "tensorrt")
    assert tensorrt.sha256 == facts.tensorrt_archive("10.13.3.9", "linux-64", "12.9").sha256
    assert [pin.commit for pin in lock.commits] == [facts.oss_tag("v10.13.3").commit]
    assert lock.pending() == []
    assert {"cuda-nvcc", "gcc", "cmake"} <= shipped(lock)
    assert not {"libcublas", "protobuf"} & shipped(lock)


def test_cross_compilers_are_for_the_build_machine_and_do_not_ship():
    lock = lock_of("trt10.13-cu13.0-thor:linux")
    tools = [package for package in lock.conda if package.platform == "linux-64"]
    assert {"gxx_linux-aarch64", "cuda-nvcc-impl", "bash"} <= {package.name for package in tools}
    assert all(package.build_only for package in tools)
    assert all("aarch64" in wheel.file for wheel in lock.wheels)


def test_torch_stack_has_one_provider_for_each_library():
    names = shipped(lock_of("rtx1.4-cu12.8-torch:linux"))
    for library in (("cudart", "cuda-runtime"), ("cublas",), ("cudnn",), ("numpy",)):
        assert len([name for name in names if any(word in name for word in library)]) == 1


def test_zlibwapi_comes_only_with_the_cudnn_that_needs_it():
    having = {name for name in PAIRS if "libzlib-wapi" in shipped(lock_of(name))}
    assert having == {"trt8.5-cu11.8:windows", "paddle3.2-trt8.5-cu11.8:windows"}


def test_a_download_with_no_published_hash_is_pending():
    pending = map(str, lock_of("trt8.5-cu11.8:windows").pending())
    assert "TensorRT-8.5.2.2.Windows10.x86_64.cuda-11.8.cudnn8.6.zip" in pending


def test_check_needs_no_solver_store_or_network_library():
    argv = [sys.executable, "-X", "importtime", "-m", "trtstack", "lock", "--check"]
    done = subprocess.run(argv, cwd=REPO, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "trtstack.lock.locking" in imported
    assert not imported & {"rattler", "httpx", "conda_lock", "uv", "trtstack.store.store"}


def test_shipped_stack_uses_the_packaged_lock_and_relocks_into_the_workspace(tmp_path, store):
    trtstack("lock", "--stack", "rtx1.4-cu12.9", "--target", "linux", cwd=tmp_path)
    assert list(tmp_path.iterdir()) == []

    stack = load_stack("rtx1.4-cu12.9", tmp_path)
    packaged = lockfiles.paths(REPO, stack.name, "linux")[0].read_bytes()
    changed = stack.targets[0].model_copy(update={"conda": ("zstd",)})
    locking.ensure(stack, changed, store)
    assert "zstd" in lockfiles.paths(tmp_path, stack.name, "linux")[0].read_text("utf-8")
    assert lockfiles.paths(REPO, stack.name, "linux")[0].read_bytes() == packaged
    assert locking.state(stack, stack.targets[0]).reasons == []


@pytest.mark.slow
def test_stock_conda_lock_installs_the_committed_lock(tmp_path, store):
    conda = lockfiles.paths(REPO, "rtx1.4-cu12.9", "linux")[1]
    micromamba, prefix = install_program(store, "micromamba"), tmp_path / "env"
    process.run(
        [sys.executable, "-m", "conda_lock", "install", "--conda", micromamba, "-p", prefix, conda],
        env={
            **solver_env.variables(store.network),
            "MAMBA_ROOT_PREFIX": str(tmp_path / "mamba"),
        },
    )
    lock = lock_of("rtx1.4-cu12.9:linux")
    installed = {path.stem for path in (prefix / "conda-meta").glob("*.json")}
    assert installed == {f"{p.name}-{p.version}-{p.build}" for p in lock.conda if not p.build_only}
    assert lock.versions["python"] in process.run([prefix / "bin/python", "-V"]).stdout


@pytest.mark.slow
def test_adding_a_real_package_moves_no_other_pin(workspace):
    before = lock_of("rtx1.4-cu12.9:linux")
    after = workspace.write(extends="rtx1.4-cu12.9", conda=["jq"], targets={"windows": None}).lock()
    assert {p.name for p in after.conda if p not in before.conda} == {"jq", "oniguruma"}
    assert all(package in after.conda for package in before.conda)
    assert after.wheels == before.wheels
