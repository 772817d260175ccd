"""TensorRT that the base image has already. Only its Python bindings are installed."""

from collections.abc import Mapping

from trtstack.compat.versions import major
from trtstack.manifest.model import Target
from trtstack.tensorrt.install import WheelSet
from trtstack.tensorrt.providers.pip import FromPip


class FromBase(FromPip):
    """The bindings come from the wheels that `pip` would take, less their libraries."""

    lacks_headers = False

    def complete_target(self) -> Target:
        return self.target

    def wheel_set(self, cuda: str | None) -> WheelSet | None:
        if not self.target.python or not (row := self.wheels_row(cuda)):
            return None
        # Bindings link to TensorRT alone, so those of any CUDA serve.
        built_for = major(cuda) if cuda and major(cuda) in row["cuda"] else row["cuda"][0]
        name = row.get("whole") or f"{row['split'].format(cuda=built_for)}-bindings"
        return WheelSet({name: None}, optional=True)

    def keeps_library(self, file: str) -> bool:
        return False

    def locked_version(self, shipped: Mapping[str, str]) -> str | None:
        """The manifest's word, which the `versions` check holds the base to."""
        return self.wanted.version
