"""The record beside an engine, of what it was built from, with and for."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, JsonValue

from trtstack import versioned_json
from trtstack.doctor.hardware import Gpu
from trtstack.files import input_key, write_file
from trtstack.platforms import PlatformName
from trtstack.tensorrt.products import Flavor

FORMAT = 1
_REBUILD = "Build the engine again with `trtstack engines`."


class EngineRecord(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: int = FORMAT
    model: str
    """The ONNX file's name."""
    model_sha256: str
    """Of the ONNX file and its external weights."""
    engine_sha256: str
    options: dict[str, JsonValue] = {}
    tensorrt: str
    flavor: Flavor
    platform: PlatformName
    gpu: Gpu | None = None
    """None where the machine had none, which only TensorRT-RTX allows."""
    plugins: dict[str, str] = {}
    """The file name and sha256 of each plugin library that was loaded."""
    results: dict[str, JsonValue] = {}
    """What was measured, so that a skipped engine keeps its row in the table."""

    @property
    def flags(self) -> list[str]:
        return [flag for flag in self._list_option("flags") if isinstance(flag, str)]

    @property
    def gpu_archs(self) -> list[int]:
        """The SMs that TensorRT-RTX built it for. Its default engine has none."""
        return [sm for sm in self._list_option("gpu_archs") if isinstance(sm, int)]

    def _list_option(self, name: str) -> list[JsonValue]:
        return found if isinstance(found := self.options.get(name), list) else []

    @property
    def key(self) -> str:
        """The hash of all that the engine is built from. While it holds, the engine is current."""
        return input_key(self.model_dump(exclude={"format", "engine_sha256", "results"}))


def join_model_hashes(model: str, weights: list[str]) -> str:
    """A record's `model_sha256`, from those of the ONNX file and of its external weights."""
    return input_key(model, weights) if weights else model


def record_path(engine: Path) -> Path:
    return engine.with_name(f"{engine.name}.json")


def spell_record(record: EngineRecord) -> str:
    """The text of the file, which is also what an image holds."""
    return record.model_dump_json(indent=2) + "\n"


def write_record(engine: Path, record: EngineRecord) -> None:
    write_file(record_path(engine), spell_record(record))


def read_record(engine: Path) -> EngineRecord | None:
    """Read the record beside an engine, if it has one. A damaged or newer one is BadInput."""
    path = record_path(engine)
    if not path.is_file():
        return None
    return versioned_json.parse(path.read_bytes(), path, EngineRecord, FORMAT, _REBUILD)
