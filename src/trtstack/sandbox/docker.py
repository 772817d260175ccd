"""Runs commands in a Docker container."""

import logging
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from trtstack import process
from trtstack.errors import Failed
from trtstack.process import Completed
from trtstack.sandbox import gpu
from trtstack.sandbox.daemon import Daemon, explain_errors
from trtstack.sandbox.model import HOSTNAME, Invocation, Mount, not_found

log = logging.getLogger(__name__)


class DockerSandbox:
    def __init__(self, daemon: Daemon, image_id: str) -> None:
        self._daemon = daemon
        self._api = daemon.api
        self._image_id = image_id

    def place(self, mount: Mount) -> str:
        if self._daemon.os == "windows":
            return "C:" + mount.target.replace("/", "\\")
        return mount.target

    def run(self, invocation: Invocation) -> Completed:
        from docker.errors import APIError  # noqa: PLC0415 (docker)

        with_gpu = invocation.gpu and self._daemon.os == "linux" and gpu.present()
        with explain_errors(f"run {invocation.argv[0]}"):
            try:
                return self._run(invocation, with_gpu)
            except APIError as error:
                reason = str(error.explanation)
                if "executable file not found" in reason or "no such file or directory" in reason:
                    return not_found(invocation.argv[0])
                if "could not select device driver" not in reason:
                    raise
            log.warning("Docker cannot hand over the GPU; install the NVIDIA Container Toolkit")
            return self._run(invocation, with_gpu=False)

    def _run(self, invocation: Invocation, with_gpu: bool) -> Completed:
        cli = shutil.which("docker") if invocation.interactive else None
        with self._container(invocation, with_gpu, has_input=bool(cli)) as container:
            if cli:
                # The client knows terminals: raw mode, sizes and signals.
                return process.run([cli, "start", "-ai", container], interactive=True, check=False)
            if invocation.interactive:
                raise Failed("the `docker` program is not on PATH", "Install Docker's client.")
            return self._follow(container, invocation)

    @contextmanager
    def _container(self, invocation: Invocation, with_gpu: bool, has_input: bool) -> Iterator[str]:
        from docker import errors, types  # noqa: PLC0415 (docker)

        mounts = [
            types.Mount(self.place(m), str(m.source.resolve()), "bind", read_only=not m.writable)
            for m in invocation.mounts
        ]
        request = types.DeviceRequest(count=-1, capabilities=[["gpu"]])
        host: Any = self._api.create_host_config(
            mounts=mounts,
            network_mode="default" if invocation.network else "none",
            device_requests=[request] if with_gpu else None,
            log_config=types.LogConfig(type="none"),
        )
        container: str = self._api.create_container(
            self._image_id,
            entrypoint=list(invocation.argv[:1]),
            command=list(invocation.argv[1:]),
            environment=dict(invocation.env),
            working_dir=invocation.workdir,
            user=self._user(),
            hostname=HOSTNAME,
            stdin_open=has_input,
            tty=has_input and sys.stdin.isatty() and sys.stdout.isatty(),
            host_config=host,
            use_config_proxy=False,
        )["Id"]
        try:
            yield container
        finally:
            with suppress(errors.APIError):
                self._api.remove_container(container, v=True, force=True)

    def _user(self) -> str | None:
        if sys.platform == "win32":
            return None
        # Rootless Docker maps its root to the calling user.
        return "0:0" if self._daemon.rootless else f"{os.getuid()}:{os.getgid()}"

    def _follow(self, container: str, invocation: Invocation) -> Completed:
        frames: Any = self._api.attach(container, stream=True, demux=True)
        out, err = _Lines(invocation.on_line), _Lines(invocation.on_line)
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self._api.kill(container)

        timer = threading.Timer(invocation.timeout or threading.TIMEOUT_MAX, give_up)
        timer.daemon = True
        try:
            self._api.start(container)
            timer.start()
            for stdout, stderr in frames:
                out.add(stdout or b"")
                err.add(stderr or b"")
        finally:
            timer.cancel()
            with suppress(OSError):
                frames.close()
        status = self._api.wait(container)["StatusCode"]
        if late.is_set():
            raise Failed(f"{invocation.argv[0]} did not finish in {invocation.timeout:g} s")
        return Completed(status, out.close(), err.close())


class _Lines:
    def __init__(self, on_line: Callable[[str], None] | None) -> None:
        self._on_line = on_line or (lambda _line: None)
        self._all = bytearray()
        self._rest = b""

    def add(self, data: bytes) -> None:
        self._all += data
        *lines, self._rest = (self._rest + data).split(b"\n")
        for line in lines:
            self._on_line(line.decode(errors="replace").rstrip("\r"))

    def close(self) -> str:
        if self._rest:
            self._on_line(self._rest.decode(errors="replace"))
        return self._all.decode(errors="replace")
