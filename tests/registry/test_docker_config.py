import base64
import json

import pytest

from trtstack.net.credentials import Login
from trtstack.registry.docker_config import IDENTITY_TOKEN, docker_login

HOST = "r.example:5000"
ENCODED = {"auth": base64.b64encode(b"ci:p:w").decode()}
STORED = Login("ci", "p:w")


@pytest.fixture
def configure(home, monkeypatch):
    """Writes Docker's config, beside a helper that gives the host back and one that fails."""
    scripts = {
        "echo": 'echo "{\\"Username\\": \\"<token>\\", \\"Secret\\": \\"$(cat)\\"}"',
        "broken": "exit 1",
    }
    for name, script in scripts.items():
        (home / f"docker-credential-{name}").write_text(f"#!/bin/sh\n{script}\n")
        (home / f"docker-credential-{name}").chmod(0o755)
    monkeypatch.setenv("PATH", str(home), prepend=":")
    (home / ".docker").mkdir()
    return lambda **keys: (home / ".docker/config.json").write_text(json.dumps(keys), "utf-8-sig")


@pytest.mark.parametrize(
    ("name", "entry", "host", "login"),
    [
        (HOST, ENCODED, HOST, STORED),
        ("https://R.example:5000/v2/", ENCODED, HOST, STORED),
        ("https://index.docker.io/v1/", ENCODED, "docker.io", STORED),
        ("registry-1.docker.io", ENCODED, "docker.io", STORED),
        (HOST, {"username": "ci", "password": "p:w", "auth": ""}, HOST, STORED),
        (HOST, {**ENCODED, "identitytoken": "t"}, HOST, Login(IDENTITY_TOKEN, "t")),
        (HOST, {}, HOST, None),
        ("r.example", ENCODED, HOST, None),
    ],
)
def test_an_entry_serves_its_host(configure, name, entry, host, login):
    configure(auths={name: entry})
    assert docker_login(host) == login


def test_the_variable_beats_a_helper_which_beats_the_file(configure, monkeypatch):
    configure(auths={HOST: ENCODED}, credsStore="broken", credHelpers={HOST: "echo"})
    assert docker_login(HOST) == Login(IDENTITY_TOKEN, HOST)
    monkeypatch.setenv("DOCKER_AUTH_CONFIG", json.dumps({"auths": {HOST: ENCODED}}))
    assert docker_login(HOST) == STORED


def test_a_helper_is_asked_for_docker_hub_by_its_old_address(configure):
    configure(credsStore="echo")
    assert docker_login("docker.io").secret == "https://index.docker.io/v1/"


@pytest.mark.parametrize("helper", ["broken", "absent"])
def test_the_file_serves_when_the_helper_does_not(configure, helper):
    configure(auths={HOST: ENCODED}, credsStore=helper)
    assert docker_login(HOST) == STORED


def test_docker_config_replaces_the_home_folder(configure, tmp_path, monkeypatch):
    configure(auths={HOST: ENCODED})
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    assert docker_login(HOST) is None


def test_a_broken_config_is_a_warning(configure, caplog):
    configure(auths={HOST: {"auth": "s3cret"}})
    assert docker_login(HOST) is None
    assert "cannot be read" in caplog.text and "s3cret" not in caplog.text
