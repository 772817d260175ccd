import os
from pathlib import Path

import pytest

from golden.cases import ON_RECORDING_PLATFORM
from released import workspace
from support.needs import need


@pytest.fixture
def site(tmp_path):
    """An empty store, and no network but a loopback server with the golden inputs."""
    need(ON_RECORDING_PLATFORM, "the fixtures are those of a linux-64 machine")
    with workspace.opened(tmp_path) as opened:
        yield opened


@pytest.fixture
def real_site(tmp_path):
    """The run's shared store, and real packages."""
    need(ON_RECORDING_PLATFORM, "the fixtures are those of a linux-64 machine")
    with workspace.opened(tmp_path, Path(os.environ["TRTSTACK_TEST_HOME"]).resolve()) as opened:
        yield opened
