"""Models and samples for the tests of a manifest's engines."""

import numpy as np
from onnx import TensorProto, helper

from support.validation import write_model

FLOAT = TensorProto.FLOAT


def dense_model(path, seed=0, batch="batch"):
    """A matrix product, and then a layer normalisation as PyTorch spells it before opset 17."""
    node = helper.make_node
    nodes = [
        node("MatMul", ["x", "weight"], ["wide"], "product"),
        node("ReduceMean", ["wide"], ["mean"], "norm/mean", axes=[-1]),
        node("Sub", ["wide", "mean"], ["centred"], "norm/centre"),
        node("Pow", ["centred", "two"], ["squares"], "norm/square"),
        node("ReduceMean", ["squares"], ["variance"], "norm/variance", axes=[-1]),
        node("Add", ["variance", "epsilon"], ["safe"], "norm/epsilon"),
        node("Sqrt", ["safe"], ["spread"], "norm/root"),
        node("Div", ["centred", "spread"], ["normal"], "norm/divide"),
        node("Relu", ["normal"], ["y"], "relu"),
    ]
    weight = (np.arange(256, dtype=np.float32).reshape(16, 16) * (seed + 7) % 23 - 11) / 8
    weights = {"weight": weight, "two": np.float32(2), "epsilon": np.float32(1e-12)}
    kind = (FLOAT, [batch, 16])
    return write_model(path, nodes, {"x": kind}, {"y": kind}, weights)


def resize_model(path):
    """Its input `target_hw` holds the size to which it resizes."""
    nodes = [
        helper.make_node("Concat", ["lead", "target_hw"], ["sizes"], axis=0),
        helper.make_node("Resize", ["mask", "", "", "sizes"], ["y"], mode="linear"),
    ]
    inputs = {"mask": (FLOAT, [1, 1, 16, 16]), "target_hw": (TensorProto.INT64, [2])}
    outputs = {"y": (FLOAT, [1, 1, "h", "w"])}
    return write_model(path, nodes, inputs, outputs, {"lead": np.int64([1, 1])}, opset=17)


def rows(count, seed=0):
    return np.random.default_rng(seed).normal(size=(count, 16)).astype(np.float32)


def save(path, **arrays):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savez(path, **arrays)
    return path
