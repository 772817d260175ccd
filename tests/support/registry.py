"""A real OCI registry on loopback (`crane registry serve`), and small images to put in it."""

import hashlib
import io
import json
import socket
import subprocess
import tarfile
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from support.fileserver import free_port
from trtstack import process
from trtstack.fetch.programs import install as install_program
from trtstack.store.store import Store


@contextmanager
def serving(argv, port, env=None):
    """Run a server until the block ends, which starts once its port answers."""
    with subprocess.Popen(
        argv, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as child:
        try:
            while True:
                assert child.poll() is None, f"{argv[0]} ended with status {child.returncode}"
                with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield
        finally:
            child.kill()


def tar_of(files):
    """A tar of path -> bytes."""
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as tar:
        for path, content in files.items():
            header = tarfile.TarInfo(path)
            header.size, header.mode = len(content), 0o755
            tar.addfile(header, io.BytesIO(content))
    return out.getvalue()


@dataclass
class Registry:
    host: str
    program: Path

    def crane(self, *args):
        return process.run([self.program, *args]).stdout.strip()

    def add_image(self, name, layers, architecture="amd64", os="linux", **settings):
        """Push an image as `name` (such as "cuda:12"), and return (reference, digest).

        A layer is a tar's Path, or a dict of path -> bytes. `settings` are Env, Cmd and the like.
        """
        reference = f"{self.host}/{name}"
        with tempfile.TemporaryDirectory() as folder:
            saved = Path(folder, "image.tar")
            with tarfile.open(saved, "w") as tar:
                names = [_add_blob(tar, tar_of(x) if isinstance(x, dict) else x) for x in layers]
                rootfs = {"type": "layers", "diff_ids": [f"sha256:{name}" for name in names]}
                history = [{"created_by": "test"} for _ in names]
                config = {"architecture": architecture, "os": os, "config": settings}
                config |= {"rootfs": rootfs, "history": history}
                listed = {"Config": _add_blob(tar, json.dumps(config).encode()), "Layers": names}
                _add_blob(tar, json.dumps([listed]).encode(), "manifest.json")
            self.crane("push", saved, reference)
        return reference, self.crane("digest", reference)


def _add_blob(tar, content, name=None):
    with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as stream:
        header = tarfile.TarInfo(name or hashlib.file_digest(stream, "sha256").hexdigest())
        header.size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        tar.addfile(header, stream)
    return header.name


@contextmanager
def loopback_registry():
    with Store.open() as store:
        crane, port = install_program(store, "crane"), free_port()
        with serving([crane, "registry", "serve", "--address", f"127.0.0.1:{port}"], port):
            yield Registry(f"127.0.0.1:{port}", crane)
