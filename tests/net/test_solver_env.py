"""Real micromamba and uv, locking through this site's mirrors."""

import base64
from urllib.parse import quote

import pytest
import yaml

from support.cli import trtstack
from support.indexes import CondaChannel, WheelIndex
from trtstack.fetch import programs
from trtstack.files import write_file

pytestmark = pytest.mark.slow
PASSWORD = "p@ss/w0rd-7c1"
MANIFEST = {
    "python": "3.12",
    "role": "runtime",
    "pip": ["app"],
    "targets": {"linux": {"base": "127.0.0.1:1/base@sha256:" + "1" * 64}},
}


def publish(server):
    channel, index = CondaChannel(server), WheelIndex(server)
    for name in ("python", "pip", "libgcc", "libstdcxx"):
        channel.add(name, "3.12.0", subdir="linux-64")
    index.add("app", "1.0")


@pytest.mark.parametrize("kind", ["protected", "folder"])
def test_locking_uses_a_mirror_and_keeps_no_trace_of_it(
    store, request, tmp_path, closed, new_server, kind
):
    micromamba = store.fetch(programs.downloads("micromamba"))
    private = request.getfixturevalue("new_store")()
    for blob in micromamba:
        private.add(blob.path)
    login = base64.b64encode(f"ci:{PASSWORD}".encode()).decode()
    server = new_server(authorization=f"Basic {login}")
    publish(server)
    conda = server.url
    if kind == "folder":
        conda = str(tmp_path / "saved")
        for path, (_, _, content) in server.replies.items():
            if path.endswith(".json"):
                write_file(tmp_path / f"saved{path}", content)
    settings = {
        "mirrors": {"${CONDA_CHANNEL_ALIAS}/": conda, f"{closed}/simple": f"{server.url}/simple"},
        "credentials": {server.url: {"user": "ci", "password": "env:MIRROR_PASSWORD"}},
    }
    write_file(tmp_path / "trtstack.yaml", yaml.safe_dump(settings))
    write_file(tmp_path / "stacks/app.yaml", yaml.safe_dump(MANIFEST))
    env = {"CONDA_CHANNEL_ALIAS": f"{closed}/conda", "PIP_INDEX_URL": f"{closed}/simple"}
    env |= {"MIRROR_PASSWORD": PASSWORD, "TRTSTACK_DEBUG": "1"}
    done = trtstack("lock", cwd=tmp_path, home=private.root, env=env)

    locks = "".join(path.read_text() for path in tmp_path.glob("lockfiles/app/*"))
    assert "${CONDA_CHANNEL_ALIAS}/conda-forge/linux-64/python-3.12.0-0.conda" in locks
    assert "app-1.0-py3-none-any.whl" in locks and conda not in locks
    files = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    files["log"] = (done.stdout + done.stderr).encode()
    for secret in (PASSWORD, quote(PASSWORD, safe=""), login):
        assert [path for path, content in files.items() if secret.encode() in content] == []
