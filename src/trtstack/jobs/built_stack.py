"""A built stack, in which a job can run: an image, or an exported folder."""

import posixpath
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from trtstack import versioned_json
from trtstack.checks import Check
from trtstack.compat.versions import below
from trtstack.doctor.filesystem import Disk, Files, ImageFiles
from trtstack.doctor.stacks import libraries_check, prefix_libraries_check
from trtstack.errors import BadInput
from trtstack.layers import metadata
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target
from trtstack.oci.image import Image
from trtstack.sandbox.model import Mount, Sandbox
from trtstack.sandbox.prefix import prefix_sandbox
from trtstack.sandbox.select import image_sandbox
from trtstack.store.store import Store
from trtstack.tensorrt.install import Install
from trtstack.tensorrt.providers import install_of


class _Export(BaseModel):
    stack: str
    target: str
    platform: str


@dataclass
class BuiltStack(ABC):
    target: Target
    lock: Lock
    store: Store

    @property
    def tensorrt(self) -> Install | None:
        return install_of(self.target, self.lock.versions)

    @property
    def has_runner_python(self) -> bool:
        return not below(self.lock.versions.get("python", "0"), "3.8")

    @property
    @abstractmethod
    def digest(self) -> str | None: ...

    @property
    @abstractmethod
    def files(self) -> Files: ...

    @abstractmethod
    def path(self, relative: str) -> str:
        """Where a path under <root>, or an absolute one, is among `files`."""

    @abstractmethod
    def sandbox(self) -> AbstractContextManager[Sandbox]:
        """Open a sandbox that runs its programs. Raises NoSandbox where this machine has none."""

    @abstractmethod
    def root(self, sandbox: Sandbox) -> str:
        """<root>, as programs in the sandbox see it."""

    @abstractmethod
    def libraries_check(self) -> Check: ...


@dataclass
class ImageStack(BuiltStack):
    image: Image

    @property
    def digest(self) -> str:
        return self.image.digest

    @cached_property
    def files(self) -> Files:
        return ImageFiles(layer.path for layer in self.image.layers)

    def path(self, relative: str) -> str:
        return posixpath.join("/", self.target.system.top, relative)

    def sandbox(self) -> AbstractContextManager[Sandbox]:
        return image_sandbox(self.image, self.store)

    def root(self, sandbox: Sandbox) -> str:
        return self.target.system.root

    def libraries_check(self) -> Check:
        return libraries_check(self.target, self.lock, self.image)


@dataclass
class ExportedStack(BuiltStack):
    prefix: Path

    def __post_init__(self) -> None:
        self.prefix = self.prefix.resolve()
        if not (path := self.prefix / metadata.FILE_NAME).is_file():
            message = f"{self.prefix} is not an exported stack: it has no {metadata.FILE_NAME}"
            raise BadInput(message, "Pass the folder that `trtstack export --out` wrote.")
        found = versioned_json.parse(
            path.read_bytes(), path, _Export, metadata.FORMAT, "Export the stack again."
        )
        if found.platform != self.target.platform:
            message = f"{self.prefix} is for {found.platform}, not {self.target.platform}"
            raise BadInput(message, f"Pass --stack {found.stack} --target {found.target}.")

    @property
    def digest(self) -> None:
        return None

    @cached_property
    def files(self) -> Files:
        return Disk()

    def path(self, relative: str) -> str:
        return (self.prefix / relative).as_posix()

    def sandbox(self) -> AbstractContextManager[Sandbox]:
        return nullcontext(prefix_sandbox(self.prefix, self.target.system))

    def root(self, sandbox: Sandbox) -> str:
        return sandbox.place(Mount(self.prefix, self.target.system.root))

    def libraries_check(self) -> Check:
        return prefix_libraries_check(self.target, self.lock, self.prefix)
