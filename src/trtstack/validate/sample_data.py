"""Our MNIST model and digits, in the form that NVIDIA's sample_onnx_mnist reads."""

import numpy as np
import onnx

from trtstack.validate.model_checks import DATA

_PGM_HEADER = b"P5\n28 28\n255\n"  # The sample's reader knows no comments.
_CLEAR_DIGITS = slice(10, 20)
"""0 to 9, each recognised with over 99.9%. The sample wants 90%, which the first ten miss."""


def make_files() -> dict[str, bytes]:
    """The sample's folder: mnist.onnx, and 0.pgm to 9.pgm, of which it draws one at random."""
    images = np.load(DATA / "digits.npz")["images"][_CLEAR_DIGITS]
    black_on_white = enumerate(255 - images)
    digits = {f"{digit}.pgm": _PGM_HEADER + image.tobytes() for digit, image in black_on_white}
    return {"mnist.onnx": _adapt_model(), **digits}


def _adapt_model() -> bytes:
    """Give the model a batch of one, and the names by which the sample finds its buffers."""
    model = onnx.load(DATA / "mnist.onnx")
    graph = model.graph
    graph.input[0].name = graph.node[0].input[0] = "Input3"
    graph.output[0].name = graph.node[-1].output[0] = "Plus214_Output_0"
    for tensor in (graph.input[0], graph.output[0]):
        tensor.type.tensor_type.shape.dim[0].dim_value = 1
    return bytes(model.SerializeToString())
