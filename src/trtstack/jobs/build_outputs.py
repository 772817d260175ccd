"""What each source build left in a built stack, read from its record."""

import re
from dataclasses import dataclass

from pydantic import BaseModel

from trtstack import versioned_json
from trtstack.jobs.built_stack import BuiltStack
from trtstack.layers.metadata import BUILD_RECORD

NOT_BUILT = "it has not been built here; on Windows, build-sources.ps1 does that"
_FORMAT = 1
_SHARED_LIBRARY = re.compile(r"\.(so(\.\d+)*|dll)$")
_OSS_PLUGINS = re.compile(r"/(lib)?nvinfer_plugin[^/]*$")


class _Record(BaseModel):
    files: dict[str, list[int]]
    """Every built library and program, with the SMs of its machine code."""
    ctest: str | None = None
    skipped: list[str] = []


@dataclass(frozen=True)
class BuildOutput:
    name: str
    record: _Record | None
    registers: bool
    creators: tuple[str, ...] = ()

    @property
    def libraries(self) -> list[str]:
        """Its shared libraries, under <root>. Of TensorRT-OSS's, only the one with the plugins."""
        paths = [f"{self.name}/{file}" for file in (self.record.files if self.record else ())]
        shared = [path for path in paths if _SHARED_LIBRARY.search(path)]
        return [path for path in shared if self.name != "oss" or _OSS_PLUGINS.search(path)]


def read_outputs(built: BuiltStack) -> list[BuildOutput]:
    def read(name: str, registers: bool, creators: tuple[str, ...] = ()) -> BuildOutput:
        record = None
        if built.files.is_file(path := built.path(f"{name}/{BUILD_RECORD}")):
            with built.files.open(path) as content:
                record = versioned_json.parse(content[:], path, _Record, _FORMAT, "Build it again.")
        return BuildOutput(name, record, registers, creators)

    target = built.target
    oss = [read("oss", "plugins" in target.oss.components)] if target.oss else []
    return oss + [read(build.name, bool(build.plugins), build.plugins) for build in target.builds]
