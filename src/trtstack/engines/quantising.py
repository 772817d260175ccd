"""Quantises a model to int8 with ONNX Runtime, in the form that TensorRT reads."""

import logging
import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from trtstack.engines import precision
from trtstack.engines.onnx_file import BadModel, node_name
from trtstack.engines.samples import Arrays, Sample

_QUANTISED = ("Conv", "ConvTranspose", "Gemm", "MatMul")
_PER_CHANNEL_OPSET = 13
_SCALE_STEPS = 32
_FOR_TENSORRT = {
    "ActivationSymmetric": True,  # It takes no zero point but 0,
    "QuantizeBias": False,  # and no int32.
    "AddQDQPairToWeight": True,
    "DedicatedQDQPair": True,
    "MatMulConstBOnly": True,
    "OpTypesToExcludeOutputQuantization": list(_QUANTISED),
}


class _Reader:
    """Hands the samples to the quantiser, which knows a reader by this method."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self._feeds = (sample.feed for sample in samples)

    def get_next(self) -> Arrays | None:
        return next(self._feeds, None)


def quantise(source: Path, to: Path, samples: Sequence[Sample], keep_fp32: Collection[str]) -> None:
    """Write the model with Q/DQ nodes before its convolutions and products, but the named ones."""
    from onnxruntime import quantization  # noqa: PLC0415 (onnxruntime)

    precision.convert(source, plain := to.with_suffix(".fp32.onnx"), "fp32")
    try:
        model = onnx.load(plain)
        for node in model.graph.node:
            node.name = node_name(node)
        if any(o.version < _PER_CHANNEL_OPSET for o in model.opset_import if not o.domain):
            model = onnx.version_converter.convert_version(model, _PER_CHANNEL_OPSET)
        with _without_advice():
            quantization.quantize_static(
                model,
                to,
                _Reader(samples),
                op_types_to_quantize=list(_QUANTISED),
                per_channel=True,
                nodes_to_exclude=list(keep_fp32),
                extra_options=_FOR_TENSORRT,
            )
    except OSError:
        raise
    except Exception as error:  # Its error classes share no base of their own.
        fix = "quantise it yourself, since a model with Q/DQ nodes goes in as it is"
        raise BadModel(f"ONNX Runtime cannot quantise it ({str(error).strip()}); {fix}") from None
    quantised = onnx.load(to)
    if not any(node.op_type == "QuantizeLinear" for node in quantised.graph.node):
        raise BadModel("int8 is for convolutions and matrix products, and none is left for it")
    _round_scales(quantised.graph)
    onnx.save(quantised, to)


def _round_scales(graph: onnx.GraphProto) -> None:
    """Round each measured scale up, by at most 6%. Its last digits differ from CPU to CPU."""
    stored = {tensor.name: tensor for tensor in graph.initializer}
    nodes = (node for node in graph.node if node.op_type == "QuantizeLinear")
    for name in {node.input[1] for node in nodes if node.input[0] not in stored}:
        scale = numpy_helper.to_array(stored[name])
        fraction, exponent = math.frexp(scale.item())
        rounded = math.ldexp(math.ceil(fraction * _SCALE_STEPS) / _SCALE_STEPS, exponent)
        stored[name].CopyFrom(numpy_helper.from_array(np.full_like(scale, rounded), name))


@contextmanager
def _without_advice() -> Iterator[None]:
    """Silence the quantiser, whose advice is for CPUs and goes to the root logger."""
    root, silent = logging.getLogger(), logging.NullHandler()
    root.addHandler(silent)
    try:
        yield
    finally:
        root.removeHandler(silent)
