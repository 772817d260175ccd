import json

import pytest

from support.cli import trtstack
from support.indexes import CondaChannel, WheelIndex
from trtstack.fetch.programs import install as install_program
from trtstack.lock import locking
from trtstack.manifest.load import load_stack
from trtstack.manifest.settings import load_settings
from trtstack.registry.shared_cache import open_store


class Workspace:
    """A folder with the stack `app`. Keys are written as JSON, which is YAML too."""

    def __init__(self, root):
        self.root = root
        self.manifest = root / "stacks" / "app.yaml"
        self.pins = root / "lockfiles" / "app" / "linux.pins.yaml"
        self.conda_lock = self.pins.with_name("linux.conda-lock.yml")
        self.manifest.parent.mkdir(parents=True, exist_ok=True)

    def write(self, **keys):
        self.manifest.write_text(json.dumps(keys), "utf-8")
        return self

    def slim(self, **keys):
        """Python on scratch, cut from the quick-start stack, so that locking needs no solve."""
        cut = {"cuda": None, "tensorrt": None, "targets": {"windows": None}}
        return self.write(**{"extends": "rtx1.4-cu12.9", **cut, **keys})

    def settings(self, **keys):
        (self.root / "trtstack.yaml").write_text(json.dumps(keys), "utf-8")

    @property
    def pair(self):
        stack = load_stack("app", self.root)
        return stack, stack.targets[0]

    def store(self, offline=False):
        return open_store(load_settings(self.root), offline)

    def lock(self, update=False, offline=False):
        with self.store(offline) as store:
            return locking.relock(*self.pair, store, update)

    def reasons(self):
        return locking.state(*self.pair).reasons

    def run(self, *args, **how):
        return trtstack(*args, cwd=self.root, **how)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "工作 space")


@pytest.fixture
def index(server, workspace):
    """The workspace's default wheel index."""
    made = WheelIndex(server)
    workspace.settings(indexes={"default": made.url})
    return made


@pytest.fixture
def channel(server, store, monkeypatch):
    """Stands for conda-forge, behind this site's channel alias."""
    install_program(store, "micromamba")
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", server.url)
    made = CondaChannel(server)
    for name in ("libgcc", "libstdcxx", "pip", "vc14_runtime", "ucrt"):
        made.add(name, "1")
    return made
