"""Stands in for NVIDIA's sample_onnx_mnist: the same steps with ONNX Runtime, for every digit."""

import re
import sys
from pathlib import Path

import numpy as np
import onnxruntime


def confidence(folder, digit):
    """The probability that the sample would compute for the digit that it drew."""
    session = onnxruntime.InferenceSession(folder / "mnist.onnx")
    (given,), (scores,) = session.get_inputs(), session.get_outputs()
    assert (given.shape, scores.shape) == ([1, 1, 28, 28], [1, 10])
    # It skips four words and one more byte, whatever they are.
    pixels = re.sub(rb"\A(\s*\S+(?=\s)){4}\s", b"", (folder / f"{digit}.pgm").read_bytes())
    image = 1 - np.frombuffer(pixels, np.uint8).reshape(given.shape) / np.float32(255)
    (output,) = session.run(["Plus214_Output_0"], {"Input3": image})
    odds = np.exp(output[0])  # In fp32 and with no shift, so a large score would overflow.
    return odds[digit] / odds.sum()


if __name__ == "__main__":
    folder = Path(sys.argv[1].removeprefix("--datadir="))
    passed = all(confidence(folder, digit) > 0.9 for digit in range(10))
    print("&&&& PASSED" if passed else "&&&& FAILED", "TensorRT.sample_onnx_mnist")
    sys.exit(not passed)
