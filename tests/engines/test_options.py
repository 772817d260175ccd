"""`--shapes` and `--workspace` as people type them."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trtstack.cli.flag_values import parse_size
from trtstack.engines.options import Shapes, parse_shapes, shapes_for
from trtstack.jobs.onnx_file import BadModel, Input, OnnxFile

MODEL = OnnxFile(b"", (Input("x", "float32", (None, 3)), Input("fixed", "float32", (2,))))
RANGE = ((1, 3), (2, 3), (4, 3))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x=1x3,2x3,4x3", Shapes(None, "x", RANGE)),
        (" x = 1 X 3, 2×3 ,4x3 ", Shapes(None, "x", RANGE)),
        ("x:2x3", Shapes(None, "x", ((2, 3),) * 3)),
        ("input:0=1x3,2x3,4x3", Shapes(None, "input:0", RANGE)),
        ("sub\\a b.onnx:input:0=1x3,2x3,4x3", Shapes("sub/a b.onnx", "input:0", RANGE)),
    ],
)
def test_spellings_of_shapes(text, expected):
    assert parse_shapes(text) == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1x3", "is not INPUT="),
        ("x=-1x3", "is not INPUT="),
        ("x:1x3,y:1x3", "repeat the flag"),
        ("x:1x3:2x3:4x3", "is not INPUT="),
        ("x=1x3,2x3", "has 2 shapes"),
        ("x=1x3,2x3,4", "number of dimensions"),
        ("x=4x3,2x3,1x3", "min <= opt <= max"),
        ("x=1x99999999999", "too large"),
    ],
)
def test_wrong_shapes(text, said):
    with pytest.raises(ValueError, match=said):
        parse_shapes(text)


@given(
    st.builds("{}{}".format, st.text("ax_1/.é", min_size=1), st.sampled_from(["", ":0"])),
    st.lists(st.integers(1, 99), min_size=1, max_size=4),
)
def test_any_name_and_shape_come_back(name, shape):
    assert parse_shapes(f"{name}={'x'.join(map(str, shape))}") == Shapes(
        None, name, (tuple(shape),) * 3
    )


@given(st.text("x01,:= .onnx"))
def test_other_text_is_refused_cleanly(text):
    with contextlib.suppress(ValueError):
        assert len(parse_shapes(text).profile) == 3


def test_shapes_for_one_model_win():
    given = [parse_shapes("a.onnx:x=5x3"), parse_shapes("x=7x3")]
    assert shapes_for("a.onnx", MODEL, given) == {"x": given[0]}
    assert shapes_for("b.onnx", MODEL, given) == {"x": given[1]}


def test_a_dynamic_input_is_named():
    with pytest.raises(BadModel, match=r"its input x is dynamic \(\?x3\); add --shapes x="):
        shapes_for("a.onnx", MODEL, [])
    with pytest.raises(BadModel, match=r"does not fit its input x, which is \?x3"):
        shapes_for("a.onnx", MODEL, [parse_shapes("x=1x4")])


def test_sizes():
    sizes = ["512MiB", "2 gb", "1.5G", "10B"]
    assert [*map(parse_size, sizes)] == [512 << 20, 2 * 10**9, 3 << 29, 10]
    for text in ("4096", "1,5GB", "-1G", ""):
        with pytest.raises(ValueError, match="with a unit"):
            parse_size(text)
