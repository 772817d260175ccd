"""A built stack, in which a job can run: an image, or an exported folder."""

import posixpath
import re
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pydantic import BaseModel

from trtstack import versioned_json
from trtstack.checks import Check
from trtstack.compat.versions import below
from trtstack.doctor.filesystem import Disk, Files
from trtstack.doctor.machine import Machine
from trtstack.doctor.stacks import libraries_check, open_export, open_image, prefix_libraries_check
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

NOT_BUILT = "it has not been built here; on Windows, build-sources.ps1 does that"
_BUILD_FORMAT = 1
_SHARED_LIBRARY = re.compile(r"\.(so(\.\d+)*|dll)$")
_OSS_PLUGINS = re.compile(r"/(lib)?nvinfer_plugin[^/]*$")


class _BuildRecord(BaseModel):
    files: dict[str, list[int]]
    """Every built library and program, with the SMs of its machine code."""
    ctest: str | None = None
    skipped: list[str] = []


@dataclass(frozen=True)
class BuildOutput:
    """What a source build left in the stack."""

    name: str
    record: _BuildRecord | None
    registers: bool
    creators: tuple[str, ...] = ()

    @property
    def libraries(self) -> list[str]:
        """Its shared libraries, under <root>. Of TensorRT-OSS's, only the one with the plugins."""
        paths = [f"{self.name}/{file}" for file in (self.record.files if self.record else ())]
        shared = [path for path in paths if _SHARED_LIBRARY.search(path)]
        return [path for path in shared if self.name != "oss" or _OSS_PLUGINS.search(path)]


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

    @cached_property
    def trtexec(self) -> str | None:
        """The trtexec among its files, without a suffix: TensorRT's own, or else that of `oss`."""
        if not ((install := self.tensorrt) and install.product.has_trtexec):
            return None
        suffix = self.target.system.program_suffix
        places = filter(None, (install.trtexec, "oss/bin/trtexec"))
        return next((one for one in places if self.files.is_file(self.path(one + suffix))), None)

    @cached_property
    def build_outputs(self) -> list[BuildOutput]:
        target = self.target
        first = [self._read_output("oss")] if target.oss else []
        return first + [self._read_output(build.name, build.plugins) for build in target.builds]

    def _read_output(self, name: str, creators: tuple[str, ...] = ()) -> BuildOutput:
        record = None
        if self.files.is_file(path := self.path(f"{name}/{metadata.BUILD_RECORD}")):
            with self.files.open(path) as content:
                record = versioned_json.parse(
                    content[:], path, _BuildRecord, _BUILD_FORMAT, "Build it again."
                )
        return BuildOutput(name, record, name in self.target.plugin_builds, creators)

    @property
    @abstractmethod
    def digest(self) -> str | None: ...

    @property
    @abstractmethod
    def files(self) -> Files: ...

    @property
    @abstractmethod
    def machine(self) -> Machine:
        """Its files and search paths, as `doctor` takes them."""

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

    @property
    def files(self) -> Files:
        return self.machine.files

    @cached_property
    def machine(self) -> Machine:
        return open_image(self.target, self.lock.versions, self.image)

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

    @cached_property
    def machine(self) -> Machine:
        return open_export(self.prefix, self.lock.versions, self.target.waive)

    def path(self, relative: str) -> str:
        return (self.prefix / relative).as_posix()

    def sandbox(self) -> AbstractContextManager[Sandbox]:
        return nullcontext(prefix_sandbox(self.prefix, self.target.system))

    def root(self, sandbox: Sandbox) -> str:
        return sandbox.place(Mount(self.prefix, self.target.system.root))

    def libraries_check(self) -> Check:
        return prefix_libraries_check(self.target, self.lock, self.prefix)
