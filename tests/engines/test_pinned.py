"""Engines that are built once on a GPU, and pinned in the lock.

TensorRT-RTX 1.4 needs a GPU for int8, so the small quick-start image serves. ONNX Runtime stands in
for the GPU machine.
"""

import shutil
from dataclasses import replace
from types import SimpleNamespace

import pytest
import yaml

from support.cli import trtstack
from support.engines import dense_model, rows, save
from support.manifests import target_of
from support.needs import need
from support.validation import answer_job
from support.walkthrough import block, shell
from trtstack import pipeline
from trtstack.doctor.hardware import Gpu
from trtstack.engines import declared
from trtstack.engines.building import Engines
from trtstack.errors import Failed
from trtstack.files import sha256_file
from trtstack.image.engines import pins
from trtstack.lock.model import Lock
from trtstack.lock.pins import EnginePin
from trtstack.manifest.load import load_stack
from trtstack.manifest.settings import Settings
from trtstack.registry.shared_cache import RegistryCache
from trtstack.sandbox import gpu
from trtstack.store import gc
from trtstack.store.store import Store

slow = pytest.mark.slow

ENTRY = (
    "{name: dense, model: ../dense.onnx, shapes: {batch: 2}, inputs: ../rows.npz, precision: %s}"
)
A10 = Gpu(name="A10", sm=86)
VERSIONS = {"tensorrt": "10.13.3.9", "cuda": "12.9", "gcc": "13.1"}


def test_a_pin_outlasts_all_but_its_model_options_plugins_gpus_and_tensorrt(tmp_path):
    model, source = dense_model(tmp_path / "m.onnx"), tmp_path / "plugin/CMakeLists.txt"
    source.parent.mkdir()
    source.write_text("")

    def find(earlier=(), entry="", keys="", **versions):
        builds = f"builds: [{{name: p, path: {source.parent}, plugins: P}}]"
        engines = f"engines: [{{name: e, model: {model}, {entry}}}]"
        target = target_of(f"{{tensorrt: 10, {builds}, {engines}, {keys}}}")
        return pins.list_pins(target, Lock("linux-64", VERSIONS | versions, engines=earlier))

    (pending,) = find()
    assert pending.is_pending
    kept = (replace(pending, sha256="5e" * 32, gpu="A10", sm=86),)
    assert find(kept, "max_error: 1%, inputs: a.npz", "gpu_archs: 86, pip: a", gcc="14") == kept
    changed = [
        find(kept, "precision: fp16"),
        find(kept, keys="gpu_archs: 75"),
        find(kept, tensorrt="10.14.1.48"),
        find(kept, cuda="13.0"),
    ]
    source.write_text("# edited")
    changed.append(find(kept))
    source.write_text("")
    dense_model(model, seed=1)
    assert [pin.is_pending for (pin,) in (*changed, find(kept))] == [True] * 6


def test_the_key_of_a_pin_is_part_of_the_locks_format():
    entry = (
        f"{{name: e, model: {{url: 'https://a.example/m', sha256: {'5e' * 32}}}, precision: fp16}}"
    )
    (pin,) = pins.list_pins(
        target_of(f"{{tensorrt: 10, engines: [{entry}]}}"), Lock("linux-64", VERSIONS)
    )
    assert pin.key == "ea4b16cef6c00fc8c5fe4cc0a284890c62403a9a4ce18d970a83cafed475f33d"


@pytest.fixture
def site(workspace):
    need(not gpu.present(), "this machine has a GPU")
    dense_model(workspace.folder / "dense.onnx")
    save(workspace.folder / "rows.npz", x=rows(4))
    workspace.run("lock", "--target", "linux")
    workspace.add(f"engines: [{ENTRY % 'int8'}]\n")
    return workspace


def read_pins(site):
    return yaml.safe_load((site.folder / f"lockfiles/{site.name}/linux.pins.yaml").read_text())


def pin_by_job(site, status=0):
    write, _, collect = (
        block("pinned-engines.md", "--job-out").replace("app", site.name).splitlines()
    )
    shell(write, site.folder)
    answer_job(site.folder / "job", site.folder / "job/results")
    return shell(collect, site.folder, status=status)


@slow
def test_from_pending_to_the_same_digest_in_an_empty_store(site, tmp_path):
    linux, quick = ("--target", "linux"), ("--locked", "--no-validate", "--json")
    assert "engines: added dense" in site.run("lock", "--check", *linux, status=1).stdout
    assert "pending: the engine dense" in site.run("lock", *linux).stdout
    assert (read_pins(site)["format"], read_pins(site)["engines"][0]["sha256"]) == (2, "pending")
    assert "can be built only on a GPU" in site.run("build", status=1).stderr
    assert "refuses pending pins: the engine dense" in site.run("build", *quick, status=1).stderr

    assert "pinned the engine dense" in pin_by_job(site)
    engine = site.folder / f"build/{site.name}/linux/engines/dense.engine"
    (pin,) = read_pins(site)["engines"]
    assert (pin["sha256"], pin["gpu"], pin["sm"]) == (sha256_file(engine), "Stand-in", 86)
    digest = site.run("build", *quick).json["digest"]
    assert site.run("engines", "--json").json["engines"][0]["status"] == "skipped"
    assert "a target of their own" in site.run("build", "--gpu-archs", "75", status=2).stderr

    there = {"cwd": site.folder, "home": tmp_path / "store"}
    flags = ("build", "--stack", site.name, *quick, "--oci", tmp_path / "oci", "--expect", digest)
    assert "fetch --file dense.engine" in trtstack(*flags, **there, status=3).stderr
    site.run("bundle", "--out", tmp_path / "bundle")
    trtstack("bundle", "--load", tmp_path / "bundle", **there)
    trtstack(*flags, "--offline", **there)

    dense_model(site.folder / "dense.onnx", seed=1)
    assert "dense: its model has changed" in site.run("build", *quick, status=1).stderr
    assert "pending: the engine dense" in site.run("lock", *linux).stdout


@slow
def test_a_pin_outlasts_lock_update(site, tmp_path):
    pin_by_job(site)
    copy = SimpleNamespace(folder=shutil.copytree(site.folder, tmp_path / "copy"), name=site.name)
    trtstack("lock", "--update", "--stack", site.name, "--target", "linux", cwd=copy.folder)
    assert read_pins(copy)["image_format"] == 2
    assert read_pins(copy)["engines"] == read_pins(site)["engines"]


@slow
def test_its_bytes_go_through_the_shared_cache_and_outlast_gc(tmp_path, registry):
    def open_store(name):
        return Store(tmp_path / name, Settings(cache=f"{registry.host}/a"), connect=RegistryCache)

    with open_store("gpu") as first, open_store("agent") as second:
        pin = EnginePin("e", "m.onnx", "", "", first.blobs.write_bytes(b"an engine").sha256)
        pins.gather(pin, first)
        pins.gather(pin, second)
    for name in ("gpu", "agent"):
        with Store(tmp_path / name) as store:
            gc.collect(store, max_size=0)
            assert store.get(pin.download).path.read_bytes() == b"an engine"


def test_an_engine_from_a_gpu_outside_gpu_archs_is_not_pinned(tmp_path):
    entry = f"{{name: e, model: {dense_model(tmp_path / 'm.onnx')}}}"
    target = target_of(f"{{tensorrt: 10, gpu_archs: 75, engines: [{entry}]}}")
    with pytest.raises(Failed, match=r"it would be for A10 \(SM 86\), and gpu_archs has SM 75"):
        pins.require_gpu_fits(target.engines[0], target, Lock("linux-64", VERSIONS), A10)


@slow
def test_a_build_with_a_gpu_fills_the_pin(site, store, monkeypatch):
    """The real TensorRT-RTX builds it, since in fp16 it does not miss the GPU."""
    site.add(f"engines: [{ENTRY % 'fp16'}]\n")
    monkeypatch.setattr(declared, "is_pinned", lambda *_: True)
    monkeypatch.setattr(pipeline, "gpu", SimpleNamespace(present=lambda: True))
    stack = load_stack(site.name, site.folder)
    arguments = stack, stack.targets[0], store
    with pytest.raises(Failed, match="only on a GPU"):
        pipeline.build(*arguments, pipeline.Options(validate=False))
    monkeypatch.setattr(Engines, "find_gpu", lambda _: A10)
    _, image, _ = pipeline.build(*arguments, pipeline.Options(validate=False))
    assert store.has(read_pins(site)["engines"][0]["sha256"])
    _, again, _ = pipeline.build(*arguments, pipeline.Options(validate=False, locked=True))
    assert again.digest == image.digest and "engine-dense" in [one.name for one in image.layers]
