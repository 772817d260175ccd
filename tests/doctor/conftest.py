import os

import pytest

from trtstack.doctor import diagnosis
from trtstack.doctor.finding import merge_findings
from trtstack.doctor.hardware import Hardware
from trtstack.engines import portability


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch):
    """No variable of the machine that runs the tests leads to its own CUDA."""
    for name in list(os.environ):
        if name.startswith(("CUDA", "CUDNN", "TENSORRT", "TRT_", "LD_", "PYTHONPATH")):
            monkeypatch.delenv(name)


@pytest.fixture
def attic(tmp_path_factory):
    """Far from `tmp_path`, for libraries that are linked against and then nowhere to be found."""
    return tmp_path_factory.mktemp("attic")


@pytest.fixture
def doctor(monkeypatch):
    """The findings of `doctor --binary ... --path ...`, on the given hardware."""

    def run(*binaries, path=(), hardware=None, engine=None, stack=None):
        monkeypatch.setattr(diagnosis, "this_hardware", lambda: hardware or Hardware())
        search = path if isinstance(path, str) else ":".join(map(str, path))
        named = [str(binary) for binary in binaries]
        if engine:
            examined, destination = diagnosis.find_destination(named, search, stack)
            more = portability.explain(engine, destination)
        else:
            examined, more = diagnosis.diagnose(named, search, stack)
        return merge_findings([*(finding for one in examined for finding in one.findings), *more])

    return run
