"""Workspaces that compile: the flagship with loopback sources, and stand-ins for TensorRT-OSS."""

import re
import shutil
import subprocess
import textwrap
import uuid
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from support.archives import pack
from support.cli import trtstack
from support.docker import client, remove_stack
from support.fileserver import closed_port
from support.needs import REPO
from support.repos import git, make_repo
from trtstack.files import sha256_file
from trtstack.layers.entries import PROGRAM, Entry
from trtstack.layers.tar import write_tar
from trtstack.store.store import Store

STANDIN = REPO / "tests/source/standin"
EXAMPLE = REPO / "examples/plugin"
_PROGRAMS = "bash sh cat chmod env id ls nproc rm sha256sum touch uname"
_GLIBC = "libdl.so.2 libm.so.6 libpthread.so.0 libresolv.so.2 librt.so.1 libutil.so.1"


def texts(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
    return folder


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def oss_repo(folder, protobuf=False):
    """A repository with a submodule, tagged v10.13.3, that plain HTTP can serve from `folder`."""
    files = texts(STANDIN / "tensorrt")
    if not protobuf:
        del files["third_party/protobuf.cmake"]
    make_repo(folder / "parser", texts(STANDIN / "parser"))
    make_repo(folder / "TensorRT", files, {"parsers/onnx": "../parser"})
    git(folder / "TensorRT", "tag", "v10.13.3")
    for name in ("parser", "TensorRT"):
        git(folder, "clone", "-q", "--bare", name, f"served/{name}")
        git(folder / "served" / name, "update-server-info")
    return folder / "TensorRT"


def small_linux(path):
    """A base layer of this machine's glibc and a few programs, with no compiler, sed or grep."""
    programs = {f"bin/{name}": Path(shutil.which(name)) for name in _PROGRAMS.split()}
    listing = subprocess.check_output(["ldd", *programs.values()], text=True)
    libraries = set(re.findall(r"(/\S+) \(0x", listing))
    glibc = next(Path(name).parent for name in libraries if name.endswith("/libc.so.6"))
    libraries |= {str(glibc / name) for name in _GLIBC.split()}
    files = programs | {name.lstrip("/"): Path(name) for name in libraries}
    entries = [Entry(name, file.resolve(), mode=PROGRAM) for name, file in files.items()]
    with path.open("wb") as out:
        write_tar([*entries, Entry("tmp", mode=0o1777)], out)
    return path


@dataclass
class Workspace:
    folder: Path
    name: str
    env: dict

    def write(self, **manifest):
        text = yaml.safe_dump(manifest, allow_unicode=True)
        write_files(self.folder, {f"stacks/{self.name}.yaml": text})

    def task(self, task, *args, **how):
        return trtstack(task, "--stack", self.name, *args, cwd=self.folder, env=self.env, **how)

    def build(self, *args, **how):
        return self.task("build", "--no-validate", "--json", *args, **how)

    def checks(self):
        found = self.task("validate", "--json", status=None).json["checks"]
        return {check["name"]: check for check in found}

    def use_standin_protobuf(self):
        """Lock, then point the pin of protobuf, which only GitHub has, at a stand-in."""
        self.task("lock", "--target", "linux")
        members = {f"protobuf/{n}": t.encode() for n, t in texts(STANDIN / "protobuf").items()}
        archive = self.folder.parent / "protobuf.tar.gz"
        if not archive.exists():
            pack(archive, members)
        path = self.folder / "lockfiles" / self.name / "linux.pins.yaml"
        pins = yaml.safe_load(path.read_text())
        pin = next(pin for pin in pins["archives"] if pin["name"] == "protobuf")
        pin["sha256"] = sha256_file(archive)
        path.write_text(yaml.safe_dump(pins))
        with Store.open() as store:
            store.add(archive)


@contextmanager
def workspace(folder):
    """With a stack name of its own, whose images are removed afterwards."""
    folder.mkdir(parents=True, exist_ok=True)
    with closed_port() as nowhere:
        made = Workspace(folder, f"source-{uuid.uuid4().hex[:8]}", _without_vendors(nowhere))
        try:
            yield made
        finally:
            remove_stack(made.name)


def _without_vendors(nowhere):
    """The flagship's lock names GitHub. Whatever goes wrong, only conda's channel is reached."""
    with Store.open() as store:
        if store.network.tools.proxies:
            return {}
        channel = urlsplit(store.network.expand("${CONDA_CHANNEL_ALIAS}/conda-forge")).hostname
    return {"https_proxy": f"http://{nowhere}", "no_proxy": f"127.0.0.1,localhost,{channel}"}


def in_image(tag, script):
    """The output of a bash script in a container with no network."""
    container = client().containers.run(
        tag, ["bash", "-ec", script], detach=True, network_mode="none"
    )
    try:
        # Logs that are followed while it runs can lose a last line that has no line end.
        assert container.wait()["StatusCode"] == 0, container.logs()
        return container.logs(stderr=False).decode()
    finally:
        container.remove(force=True)


def sms(cuobjdump_output):
    return sorted({int(sm) for sm in re.findall(r"sm_(\d+)\.cubin", cuobjdump_output)})


def new_layers(result):
    return [layer["name"] for layer in result.json["layers"] if not layer["cached"]]


def digests(result):
    return {layer["name"]: layer["digest"] for layer in result.json["layers"]}
