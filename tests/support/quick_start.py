"""The quick-start stack as a workspace that tests may change."""

import shutil
import uuid

import pytest

from support.cli import trtstack
from support.docker import remove_stack
from support.needs import REPO, docker_answers

SHIPPED = "rtx1.4-cu12.9"


class Workspace:
    """The quick-start stack and its lock, under a name that no other test has."""

    def __init__(self, folder):
        self.folder, self.name = folder, f"validate-{uuid.uuid4().hex[:8]}"
        shutil.copytree(REPO / "lockfiles" / SHIPPED, folder / "lockfiles" / self.name)
        (folder / "stacks").mkdir()
        self.add("")

    def add(self, keys):
        manifest = (REPO / "stacks" / f"{SHIPPED}.yaml").read_text()
        (self.folder / "stacks" / f"{self.name}.yaml").write_text(manifest + keys)

    def run(self, task, *flags, status=0):
        return trtstack(task, "--stack", self.name, *flags, cwd=self.folder, status=status)


@pytest.fixture(scope="module")
def module_workspace(tmp_path_factory):
    made = Workspace(tmp_path_factory.mktemp("workspace"))
    yield made
    if docker_answers():
        remove_stack(made.name)


@pytest.fixture
def workspace(module_workspace):
    module_workspace.add("")
    return module_workspace
