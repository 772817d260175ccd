"""Reads a model, fits a BuildSpec to it, and makes the file that TensorRT gets."""

import logging
from dataclasses import dataclass
from pathlib import Path

from trtstack.compat import engines as abilities
from trtstack.compat.versions import below
from trtstack.engines import onnx_file, precision, quantising, shapes
from trtstack.engines.normalisations import find_normalisations
from trtstack.engines.onnx_file import BadModel, OnnxFile
from trtstack.engines.record import EngineRecord
from trtstack.engines.sample_files import hash_inputs
from trtstack.engines.samples import read_samples
from trtstack.engines.spec import BuildSpec
from trtstack.jobs.built_stack import BuiltStack
from trtstack.tensorrt.install import Install

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """One engine that is wanted."""

    name: str
    """What its row is called."""
    path: Path
    spec: BuildSpec
    declared: bool = False
    """Whether a manifest asks for it, and not flags."""
    shares_inputs: bool = False
    """Whether its `inputs` hold other models' too."""
    engine: Path | None = None
    """The engine, if it exists and is only to be measured."""
    record: EngineRecord | None = None
    """That engine's record."""
    model_name: str = ""
    """The name of a model that was downloaded, which its path does not show."""

    @property
    def file_name(self) -> str:
        """What its engine is named after. A manifest's name has no suffix to replace."""
        return f"{self.name}.onnx" if self.declared else self.name


def fit_shapes(order: Order, file: OnnxFile) -> BuildSpec:
    """The order's spec, with a range for each of this model's inputs that needs one."""
    given, by_flag = order.spec.profiles, not order.declared
    first, *more = (shapes.choose_shapes(order.name, file, one, by_flag) for one in given)
    if any(profile.keys() != first.keys() for profile in more):
        raise BadModel("in `shapes`, each profile has to give the same inputs")
    return order.spec.model_copy(update={"shapes": first, "more_shapes": tuple(filter(None, more))})


def match_nodes(order: Order) -> dict[str, list[str]]:
    """The nodes that each pattern of `keep_fp32` names."""
    if not order.spec.keep_fp32:
        return {}
    graph = onnx_file.load(order.path).graph
    return {glob: precision.matching_nodes(graph, glob) for glob in order.spec.keep_fp32}


def fit_spec(order: Order, file: OnnxFile, kept: set[str], built: BuiltStack) -> BuildSpec:
    """The order's spec with this model's own inputs and nodes, in place of patterns."""
    assert built.tensorrt, "only a stack with TensorRT builds engines"
    spec, flavor, version = order.spec, built.tensorrt.product.flavor, built.tensorrt.version
    wanted = "int8" if file.quantised and spec.precision != "bf16" else spec.precision
    archs = built.target.gpu_archs
    if fault := abilities.find_precision_fault(flavor, version, wanted, archs):
        raise BadModel(fault)
    if fault := abilities.find_flag_fault(flavor, version, spec.flags):
        raise BadModel(fault)
    if spec.precision == "fp16" and (
        nodes := find_normalisations(onnx_file.load(order.path).graph)
    ):
        if flavor == "full" and below(version, "8.4"):
            said = "%s: TensorRT %s cannot be told to keep its normalisations in fp32"
            log.warning(said, order.name, version)
        else:
            kept = kept | set(nodes)
    calibration = None
    if spec.precision == "int8" and not file.quantised:
        if not spec.inputs:
            where = "`inputs`" if order.declared else "--inputs"
            raise BadModel(f"int8 is calibrated on real samples; give them with {where}")
        calibration = hash_inputs(spec.inputs)
    own = {"keep_fp32": tuple(sorted(kept)), "calibration": calibration}
    return fit_shapes(order, file).model_copy(update=own)


def convert(order: Order, file: OnnxFile, spec: BuildSpec, built: BuiltStack, to: Path) -> OnnxFile:
    """Put the model in the spec's precision, if that takes a changed copy of it."""
    install = built.tensorrt
    assert install, "only a stack with TensorRT builds engines"
    converted = _convert(order, file, spec, install, to)
    fault = abilities.find_convolution_fault(install.product.flavor, install.version)
    if fault and "Conv" in converted.quantised:
        raise BadModel(fault)
    return converted


def _convert(order: Order, file: OnnxFile, spec: BuildSpec, install: Install, to: Path) -> OnnxFile:
    wanted = spec.precision
    if wanted == "int8":
        if not spec.calibration or not spec.inputs:
            return file
        samples = read_samples(spec.inputs, file, spec.profiles, order.shares_inputs)
        quantising.quantise(order.path, to, samples, spec.keep_fp32)
    elif wanted is None or wanted == file.precision == "fp32":
        return file
    elif wanted != "fp32" and not install.product.is_strongly_typed(install.version):
        return file  # A flag of the builder does it.
    else:
        precision.convert(order.path, to, wanted, spec.keep_fp32)
    return onnx_file.describe(to)
