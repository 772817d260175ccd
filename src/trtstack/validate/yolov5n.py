"""YOLOv5n's graph with seeded weights, and a picture for it. Both are the same on every machine.

It detects nothing, but every layer of the real network is there and moves the output.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from trtstack.engines.samples import seeded_bytes

SIDE = 640
_ROW = 85  # x, y, width, height, objectness and 80 classes
_ANCHORS = {
    8: [(10, 13), (16, 30), (33, 23)],
    16: [(30, 61), (62, 45), (59, 119)],
    32: [(116, 90), (156, 198), (373, 326)],
}
# Activations stay large, where SiLU is nearly linear above zero and so He's scaling holds. The
# heads bring them back to where a sigmoid is steep.
_STEM_GAIN, _GAIN, _SHORTCUT_GAIN, _HEAD_GAIN = 12.0, math.sqrt(2), 0.7, 0.08


def picture(height: int, width: int) -> NDArray[np.float32]:
    """Coloured squares of three sizes, laid over each other: CHW, from 0 to 1."""
    total = np.zeros((3, height, width), np.float32)
    for size in (8, 32, 128):
        squares = seeded_bytes(f"picture{size}", 3, height // size + 1, width // size + 1) // 3
        total += squares.repeat(size, 1).repeat(size, 2)[:, :height, :width]
    return total / np.float32(255)


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self.channels = {"images": 3}

    def constant(self, value: object, dtype: type = np.float32) -> str:
        name = f"constant{len(self.weights)}"
        self.weights.append(numpy_helper.from_array(np.asarray(value, dtype), name))
        return name

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        name = f"{op}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(op, inputs, [name], name, **attributes))
        self.channels[name] = self.channels.get(inputs[0], 0)
        return name

    def join(self, *inputs: str) -> str:
        name = self.node("Concat", *inputs, axis=1)
        self.channels[name] = sum(self.channels[part] for part in inputs)
        return name

    def linear(self, x: str, channels: int, kernel: int, stride: int, gain: float) -> str:
        """Add a convolution. Its weights take two values, so that the file compresses well."""
        seed, shape = f"layer{len(self.nodes)}", (channels, self.channels[x], kernel, kernel)
        signs = np.where(seeded_bytes(seed, *shape) & 1, 1.0, -1.0)
        weight = self.constant(signs * gain / math.sqrt(math.prod(shape[1:])))
        bias = self.constant(seeded_bytes(f"{seed}.bias", channels) / 256 - 0.5)
        pads = [(kernel - 1) // 2] * 4
        name = self.node(
            "Conv", x, weight, bias, kernel_shape=shape[2:], strides=[stride] * 2, pads=pads
        )
        self.channels[name] = channels
        return name

    def conv(
        self, x: str, channels: int, kernel: int = 1, stride: int = 1, gain: float = _GAIN
    ) -> str:
        y = self.linear(x, channels, kernel, stride, gain)
        return self.node("Mul", y, self.node("Sigmoid", y))

    def c3(self, x: str, channels: int, depth: int = 1, shortcut: bool = True) -> str:
        half = channels // 2
        y = self.conv(x, half)
        for _ in range(depth):
            z = self.conv(self.conv(y, half), half, 3, gain=_SHORTCUT_GAIN if shortcut else _GAIN)
            y = self.node("Add", y, z) if shortcut else z
        return self.conv(self.join(y, self.conv(x, half)), channels)

    def pyramid_pool(self, x: str, channels: int) -> str:
        levels = [self.conv(x, channels // 2)]
        for _ in range(3):
            levels.append(self.node("MaxPool", levels[-1], kernel_shape=[5, 5], pads=[2] * 4))
        return self.conv(self.join(*levels), channels, gain=1.0)

    def upsample(self, x: str) -> str:
        return self.node(
            "Resize",
            x,
            self.constant([]),
            self.constant([1, 1, 2, 2]),
            mode="nearest",
            nearest_mode="floor",
            coordinate_transformation_mode="asymmetric",
        )

    def detect(self, x: str, stride: int) -> str:
        side = SIDE // stride
        y = self.linear(x, 3 * _ROW, 1, 1, _HEAD_GAIN)
        y = self.node("Reshape", y, self.constant([1, 3, _ROW, side, side], np.int64))
        y = self.node("Sigmoid", self.node("Transpose", y, perm=[0, 1, 3, 4, 2]))
        centre, size, scores = parts = [f"{part}{stride}" for part in ("xy", "wh", "scores")]
        split = [2, 2, _ROW - 4]
        self.nodes.append(
            helper.make_node("Split", [y], parts, f"Split_{stride}", axis=4, split=split)
        )

        def scalar(value: float) -> str:
            return self.constant([[[[[value]]]]])

        corners = np.stack(np.meshgrid(range(side), range(side)), axis=-1)[None, None] - 0.5
        centre = self.node("Add", self.node("Mul", centre, scalar(2)), self.constant(corners))
        centre = self.node("Mul", centre, scalar(stride))
        size = self.node("Pow", self.node("Mul", size, scalar(2)), scalar(2))
        size = self.node("Mul", size, self.constant(np.reshape(_ANCHORS[stride], (1, 3, 1, 1, 2))))
        y = self.node("Concat", centre, size, scores, axis=4)
        return self.node("Reshape", y, self.constant([1, -1, _ROW], np.int64))


def model() -> bytes:
    """The ONNX file, at opset 11, the newest that TensorRT 7.0 parses."""
    g = _Graph()
    x = g.c3(g.conv(g.conv("images", 16, 6, 2, _STEM_GAIN), 32, 3, 2), 32)
    fine = g.c3(g.conv(x, 64, 3, 2), 64, 2)
    middle = g.c3(g.conv(fine, 128, 3, 2), 128, 3)
    coarse = g.conv(g.pyramid_pool(g.c3(g.conv(middle, 256, 3, 2), 256), 256), 128)
    middle = g.conv(g.c3(g.join(g.upsample(coarse), middle), 128, shortcut=False), 64)
    fine = g.c3(g.join(g.upsample(middle), fine), 64, shortcut=False)
    middle = g.c3(g.join(g.conv(fine, 64, 3, 2), middle), 128, shortcut=False)
    coarse = g.c3(g.join(g.conv(middle, 128, 3, 2), coarse), 256, shortcut=False)
    heads = [g.detect(*head) for head in zip((fine, middle, coarse), _ANCHORS, strict=True)]
    g.nodes.append(helper.make_node("Concat", heads, ["output"], "output", axis=1))

    rows = sum(3 * (SIDE // stride) ** 2 for stride in _ANCHORS)
    graph = helper.make_graph(
        g.nodes,
        "yolov5n",
        [helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, SIDE, SIDE])],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, [1, rows, _ROW])],
        g.weights,
    )
    opset = helper.make_opsetid("", 11)
    made = helper.make_model(graph, ir_version=6, opset_imports=[opset], producer_name="trtstack")
    data: bytes = made.SerializeToString()
    return data
