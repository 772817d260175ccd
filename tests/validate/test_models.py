"""The shipped models."""

import hashlib
from collections import Counter

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import numpy_helper

from support.needs import trained_model
from trtstack.validate import yolov5n
from trtstack.validate.model_checks import DATA, LEAST_ACCURACY, SCORE_TOLERANCE


def detect(model):
    session = onnxruntime.InferenceSession(model.SerializeToString())
    return session.run(None, {"images": yolov5n.picture(640, 640)[None]})[0][0]


@pytest.fixture
def generated():
    return onnx.load_from_string(yolov5n.model())


def test_the_mnist_network_reads_the_held_out_digits():
    digits = np.load(DATA / "digits.npz")
    session = onnxruntime.InferenceSession(DATA / "mnist.onnx")
    batches = (digits["images"] / np.float32(255)).reshape(10, 100, 1, 28, 28)
    answers = np.concatenate([session.run(None, {"digits": one})[0].argmax(1) for one in batches])
    assert Counter(digits["labels"].tolist()) == dict.fromkeys(range(10), 100)
    assert np.mean(answers == digits["labels"]) >= LEAST_ACCURACY + 0.01


def test_both_models_are_valid_at_the_opset_of_tensorrt_7(generated):
    for model in (generated, onnx.load(DATA / "mnist.onnx")):
        onnx.checker.check_model(model, full_check=True)
        assert [(opset.domain, opset.version) for opset in model.opset_import] == [("", 11)]


def test_the_generated_weights_and_picture_never_change(generated):
    weights = b"".join(tensor.raw_data for tensor in generated.graph.initializer)
    digest = hashlib.sha256(weights + yolov5n.picture(640, 640).tobytes()).hexdigest()
    assert digest == "b48e10fbb1018f7017ef3c07a7daeab75020260ae418fd338832532b3f1f2075"


def test_the_generated_yolov5n_has_the_real_structure(generated):
    def structure(model):
        weights = {tensor.name: tuple(tensor.dims) for tensor in model.graph.initializer}
        convolutions = [
            (
                weights[node.input[1]],
                *(onnx.helper.get_node_attr_value(node, name) for name in ("strides", "pads")),
            )
            for node in model.graph.node
            if node.op_type == "Conv"
        ]
        counts = Counter(node.op_type for node in model.graph.node)
        kinds = ("Sigmoid", "Mul", "Add", "MaxPool", "Resize", "Transpose", "Split", "Pow")
        ends = [(v.name, v.type) for v in (*model.graph.input, *model.graph.output)]
        return convolutions, [counts[kind] for kind in kinds], ends

    assert structure(generated) == structure(onnx.load(trained_model("yolov5n.onnx")))


def test_its_scores_vary_from_place_to_place(generated):
    scores = detect(generated)[:6400, 4:]
    assert scores.std(axis=0).mean() > SCORE_TOLERANCE
    assert np.mean((scores > 0.02) & (scores < 0.98)) > 0.9


@pytest.mark.parametrize("layer", [0, 18, 31, 45, 56])
def test_a_fault_in_one_layer_shows_in_its_scores(generated, layer):
    expected = detect(generated)
    weight = [tensor for tensor in generated.graph.initializer if len(tensor.dims) == 4][layer]
    weight.CopyFrom(numpy_helper.from_array(-numpy_helper.to_array(weight), weight.name))
    assert np.abs(detect(generated) - expected)[:, 4:].max() > 3 * SCORE_TOLERANCE
