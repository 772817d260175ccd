"""Every output follows the one list of steps."""

import io
import tarfile
from dataclasses import dataclass, replace

import pytest

from support.plans import package, plan_of
from trtstack import pipeline
from trtstack.image import outputs
from trtstack.image.direct import DirectBuilder
from trtstack.image.plan import ImagePlan
from trtstack.image.steps import Step, make_layers
from trtstack.layers.entries import text_entry
from trtstack.layers.tar import write_tar
from trtstack.lock.model import Lock
from trtstack.lock.pins import BasePin, Sdist, Wheel
from trtstack.manifest.model import Build


@dataclass(frozen=True, eq=False)
class Note(Step):
    """Writes <root>/NAME, which names the layers that it was given."""

    reads_below: bool = False
    key = "note"

    def sources(self, store):
        return []

    def make(self, workbench, below):
        out = io.BytesIO()
        text = " ".join(layer.name for layer in below)
        write_tar([text_entry(f"opt/trtstack/{self.name}", text)], out)
        return workbench.store.blobs.write_bytes(out.getvalue()).as_layer(self.name)


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """Has no packages, a step that stands for a source build, and one that reads it."""
    plan = plan_of(tmp_path, Lock("linux-64", base=BasePin("a.example/base", None)))
    monkeypatch.setattr("trtstack.layers.plan.LayerPlan.base", lambda _plan, _store: None)
    plugin = Note("plugin", ("a plugin",), "compiled")
    engine = Note("engine", ("an engine",), "top", reads_below=True)
    monkeypatch.setattr(ImagePlan, "steps", [plugin, engine, *plan.steps])
    del vars(plan)["steps"]
    return plan


def text_in(path, name):
    with tarfile.open(path) as tar:
        return tar.extractfile(f"opt/trtstack/{name}").read()


def test_the_steps_are_in_order_and_listing_them_reads_no_file(tmp_path):
    sdist = Sdist(Wheel("docopt", "1", "docopt-1.tar.gz", "0" * 64), ())
    base = BasePin("a.example/base", None)
    lock = Lock("linux-64", conda=(package("jq"), package("libgcc")), sdists=(sdist,), base=base)
    absent = tmp_path / "absent"
    plan = plan_of(tmp_path, lock, builds=[Build(name="app", path=absent)], files={absent: "/a"})
    assert [(step.name, step.stage) for step in plan.steps] == [
        ("runtimes", "packages"),
        ("conda", "packages"),
        ("app", "compiled"),
        ("sdists", "top"),
        ("files", "top"),
        ("metadata", "top"),
    ]


def test_a_step_can_read_a_source_builds_layer(plan, own_store):
    with DirectBuilder(plan, own_store) as builder:
        image = pipeline.image(builder, pipeline.steps(builder))
    assert [layer.name for layer in image.layers] == ["plugin", "engine", "metadata"]
    assert text_in(image.layers[1].path, "engine") == b"plugin"


def test_a_new_step_reaches_the_dockerfile_and_the_context(plan, own_store, tmp_path):
    outputs.write_context(plan, own_store, folder := tmp_path / "context")
    assert "# engine: an engine\nADD layers/engine.tar /" in (folder / "Dockerfile").read_text()
    assert sorted(path.stem for path in (folder / "layers").iterdir()) == ["engine", "metadata"]
    assert text_in(folder / "layers/engine.tar", "engine") == b"plugin"


def test_a_new_step_reaches_the_export(plan, own_store, tmp_path):
    outputs.write_export(plan, own_store, tmp_path / "export")
    assert (tmp_path / "export/engine").read_text() == "plugin"


def test_an_unwanted_step_is_not_made_unless_one_reads_it(plan, own_store, monkeypatch):
    monkeypatch.setattr(Note, "make", lambda step, *_: pytest.fail(f"{step.name} was made"))
    with plan.layers.workbench(own_store) as workbench:
        made = make_layers(plan.steps, workbench, lambda step: step.name == "metadata")
    assert [layer.name for layer in made.values()] == ["metadata"]


def test_a_source_build_in_the_shared_cache_is_at_hand(tmp_path, own_store, monkeypatch):
    lock = Lock("linux-64", base=BasePin("a.example/base", None))
    (step,) = plan_of(tmp_path, lock, builds=[Build(name="app", path=tmp_path)]).stage("compiled")
    (tmp_path / "CMakeLists.txt").write_text("")
    assert not step.is_at_hand(own_store)
    blob = own_store.blobs.write_bytes(b"a layer")
    monkeypatch.setattr(own_store, "recall", lambda _key, shared=False: blob if shared else None)
    assert step.is_at_hand(own_store)


def test_a_context_starts_the_compilers_downloads_with_the_rest(tmp_path, own_store, monkeypatch):
    conda = (package("jq"), replace(package("cmake"), build_only=True))
    lock = Lock("linux-64", conda=conda, base=BasePin("a.example/base", None))
    plan = plan_of(tmp_path, lock, builds=[Build(name="app", path=tmp_path)])

    def start(downloads):
        raise InterruptedError(*downloads)

    monkeypatch.setattr(own_store, "start", start)
    with pytest.raises(InterruptedError) as stopped:
        outputs.write_context(plan, own_store, tmp_path / "context")
    assert stopped.value.args == tuple(one.download for one in conda)
