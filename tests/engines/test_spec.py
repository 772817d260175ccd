"""BuildSpec in a step and in a record, and `--shapes` and `--workspace` as people type them."""

import contextlib
import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trtstack.cli import engine_flags, tasks
from trtstack.engines.onnx_file import BadModel, Input, OnnxFile
from trtstack.engines.shapes import choose_shapes
from trtstack.engines.spec import BuildSpec, parse_shapes, split_shapes_key
from trtstack.errors import BadInput
from trtstack.manifest.values import parse_size

MODEL = OnnxFile(b"", (Input("x", "float32", (None, 3)), Input("fixed", "float32", (2,))))
RANGE = ((1, 3), (2, 3), (4, 3))


def test_a_step_and_a_record_hold_the_options_as_the_first_release_wrote_them():
    plain = {"shapes": {}, "workspace": None, "keep_fp32": []}
    assert BuildSpec().step_options() == {"half": False, **plain}
    assert BuildSpec(precision="fp32").step_options() == {"half": False, **plain}
    assert BuildSpec().record_options() == {"precision": None, **plain}

    options = {"keep_fp32": ["a"], "workspace": 1 << 20}
    spec = BuildSpec(precision="fp16", shapes={"x": RANGE}, plugins=["own.so"], **options)
    shapes = {"x": [[1, 3], [2, 3], [4, 3]]}
    assert spec.step_options() == {"half": True, "shapes": shapes, **options}
    shapes = {"x": ["1x3", "2x3", "4x3"]}
    assert spec.record_options() == {"precision": "fp16", "shapes": shapes, **options}


class Later(BuildSpec):
    later_level: int = 3


def test_a_later_flag_reaches_the_field_of_its_name(monkeypatch):
    monkeypatch.setattr(engine_flags, "BuildSpec", Later)
    fields = [("later_level", str, None)]
    flags = dataclasses.make_dataclass("Flags", fields, bases=(tasks.Engines,), frozen=True)
    assert engine_flags.read_spec(flags()) == Later()
    assert engine_flags.read_spec(flags(later_level="0")) == Later(later_level=0)
    with pytest.raises(BadInput, match="--later-level: Input should be a valid integer"):
        engine_flags.read_spec(flags(later_level="high"))


@pytest.mark.parametrize("options", [BuildSpec.step_options, BuildSpec.record_options])
def test_a_later_option_appears_only_when_it_is_set(options):
    assert options(Later(later_level=3)) == options(BuildSpec())
    assert options(Later(later_level=0)) == options(BuildSpec()) | {"later_level": 0}


@pytest.mark.parametrize("wrong", [{"precision": "fp8"}, {"workspace": 1}, {"precison": "fp16"}])
def test_a_spec_refuses_wrong_options(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        BuildSpec(**wrong)


def test_a_key_of_shapes_may_name_a_model():
    assert split_shapes_key("sub/a.ONNX:input:0") == ("sub/a.ONNX", "input:0")
    assert split_shapes_key("input:0") == (None, "input:0")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x=1x3,2x3,4x3", ("x", RANGE)),
        (" x = 1 X 3, 2×3 ,4x3 ", ("x", RANGE)),
        ("x:2x3", ("x", ((2, 3),) * 3)),
        ("input:0=1x3,2x3,4x3", ("input:0", RANGE)),
        ("sub\\a b.onnx:input:0=1x3,2x3,4x3", ("sub/a b.onnx:input:0", RANGE)),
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
    assert parse_shapes(f"{name}={'x'.join(map(str, shape))}") == (name, (tuple(shape),) * 3)


@given(st.text("x01,:= .onnx"))
def test_other_text_is_refused_cleanly(text):
    with contextlib.suppress(ValueError):
        assert len(parse_shapes(text)[1]) == 3


def test_choose_shapes_one_model_win():
    given = dict(map(parse_shapes, ["a.onnx:x=5x3", "x=7x3"]))
    assert choose_shapes("a.onnx", MODEL, given) == {"x": ((5, 3),) * 3}
    assert choose_shapes("b.onnx", MODEL, given) == {"x": ((7, 3),) * 3}


def test_a_dynamic_input_is_named():
    with pytest.raises(BadModel, match=r"its input x is dynamic \(\?x3\); add --shapes x="):
        choose_shapes("a.onnx", MODEL, {})
    with pytest.raises(BadModel, match=r"does not fit its input x, which is \?x3"):
        choose_shapes("a.onnx", MODEL, dict([parse_shapes("x=1x4")]))


def test_sizes():
    sizes = ["512MiB", "2 gb", "1.5G", "10B"]
    assert [*map(parse_size, sizes)] == [512 << 20, 2 * 10**9, 3 << 29, 10]
    for text in ("4096", "1,5GB", "-1G", ""):
        with pytest.raises(ValueError, match="with a unit"):
            parse_size(text)
