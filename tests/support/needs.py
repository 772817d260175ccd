"""What a test needs of the machine. A lack is a skip for a user, and a failure in CI."""

import functools
import os
from pathlib import Path

import pytest

REPO = Path(__file__).resolve().parents[2]


def need(condition, reason):
    if condition:
        return
    if os.environ.get("TRTSTACK_TEST_NO_SKIPS"):
        pytest.fail(f"may not be skipped here: {reason}")
    pytest.skip(reason)


def trained_model(name):
    """A file of ../shared/models. The folder is not ours to ship, so even CI may lack it."""
    path = REPO.parent / "shared" / "models" / name
    if not path.parent.is_dir():
        pytest.skip(f"../shared/models, which holds {name}, is absent")
    need(path.exists(), f"../shared/models/{name} is absent")
    return path


@functools.cache
def docker_answers():
    import docker

    try:
        return docker.from_env().ping()
    except docker.errors.DockerException:
        return False


def need_docker():
    need(docker_answers(), "no Docker daemon answers")
