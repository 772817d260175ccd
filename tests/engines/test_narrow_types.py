"""What fp16 leaves in fp32, and models in bf16 and int8."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper

from support.engines import FLOAT, dense_model, rows
from support.validation import small_model, write_model
from trtstack.engines.normalisations import find_normalisations
from trtstack.engines.onnx_file import BadModel, describe
from trtstack.engines.precision import convert
from trtstack.engines.quantising import quantise
from trtstack.engines.samples import Sample


def run(path, x):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options).run(None, {"x": x})[0]


def test_a_normalisation_keeps_its_epsilon(tmp_path):
    source, zeros = dense_model(tmp_path / "m.onnx"), np.zeros((1, 16), np.float32)
    kept = find_normalisations(onnx.load(source).graph)
    assert kept == [node.name for node in onnx.load(source).graph.node if "norm/" in node.name]
    convert(source, narrow := tmp_path / "narrow.onnx", "fp16", kept)
    stored = {t.name: numpy_helper.to_array(t) for t in onnx.load(narrow).graph.initializer}
    assert (stored["epsilon"], stored["weight.fp16"].dtype) == (np.float32(1e-12), np.float16)
    assert not run(narrow, zeros).any()
    convert(source, narrow, "fp16")
    assert np.isnan(run(narrow, zeros)).all()


def chain(*steps):
    """A graph whose nodes are named by their outputs. Each step is `OUTPUT OPERATOR INPUT...`."""
    nodes = [helper.make_node(op, inputs, [out]) for out, op, *inputs in map(str.split, steps)]
    return helper.make_graph(nodes, "chain", [], [])


@pytest.mark.parametrize(
    ("steps", "kept"),
    [
        (["a LayerNormalization x w", "b Relu a"], "a"),
        (["a ReduceL2 x", "b Clip a eps", "c Expand b s", "d Div x c", "e Mul d w"], "abcd"),
        (
            ["a Mul x x", "b ReduceMean a", "c Add b eps", "d Sqrt c", "e Div one d", "f Mul x e"],
            "abcdef",
        ),
        (["a Mul x w", "b ReduceMean a", "c Sqrt b", "d Div x c"], ""),
        (["a Pow x two", "b ReduceSum a", "c Mul b w"], ""),
    ],
    ids=["whole", "l2", "rms", "no square", "no root"],
)
def test_other_spellings_of_a_normalisation(steps, kept):
    graph = chain("one Constant", *steps)
    assert "".join(find_normalisations(graph)) == kept


def test_bf16_holds_what_fp16_cannot(tmp_path):
    nodes, kind = [helper.make_node("Mul", ["x", "large"], ["y"])], (FLOAT, [1])
    source = write_model(
        tmp_path / "m", nodes, {"x": kind}, {"y": kind}, {"large": np.float32(2**40)}
    )
    convert(source, narrow := tmp_path / "narrow.onnx", "bf16")
    onnx.checker.check_model(narrow, full_check=True)
    (large,) = onnx.load(narrow).graph.initializer
    assert (large.data_type, float(numpy_helper.to_array(large))) == (TensorProto.BFLOAT16, 2**40)
    assert (describe(narrow).precision, describe(narrow).inputs[0].dtype) == ("bf16", "float32")


def test_int8_is_calibrated_on_the_samples_and_is_symmetric(tmp_path, capfd):
    source, to = dense_model(tmp_path / "m.onnx"), tmp_path / "q.onnx"
    quantise(source, to, [Sample({"x": rows(8)})], ())
    assert "MatMul" in describe(to).quantised
    graph = onnx.load(to).graph
    assert not any(numpy_helper.to_array(t).any() for t in graph.initializer if "zero" in t.name)
    assert np.abs(run(to, rows(8)) - run(source, rows(8))).max() < 0.1
    assert capfd.readouterr().err == ""

    first = to.read_bytes()
    quantise(source, to, [Sample({"x": rows(8) * np.float32(1.00001)})], ())
    assert to.read_bytes() == first
    quantise(source, to, [Sample({"x": rows(8) / 10})], ())
    assert np.abs(run(to, rows(8)) - run(source, rows(8))).max() > 0.5


def test_int8_takes_an_fp16_model_and_spares_what_is_kept(tmp_path):
    source, to = small_model(tmp_path / "m.onnx"), tmp_path / "q.onnx"
    convert(source, half := tmp_path / "half.onnx", "fp16")
    given = [Sample({"x": np.ones((1, 3, 32, 32), np.float32)})]
    quantise(half, to, given, ())
    assert "Conv" in describe(to).quantised
    with pytest.raises(BadModel, match="none is left"):
        quantise(source, to, given, ["conv"])
