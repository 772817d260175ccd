"""The manifest's `engines`, as people write and inherit them."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.manifests import findings_of, target_of, write
from trtstack.engines.spec import BuildSpec
from trtstack.errors import BadInput
from trtstack.manifest import engine_values
from trtstack.manifest.engine_values import Tolerance
from trtstack.manifest.load import load_stack

RANGE = ((1, 3), (2, 3), (4, 3))


def entry(keys):
    return target_of(f"tensorrt: 10.13\nengines: [{{name: e, model: m.onnx, {keys}}}]").engines[0]


@pytest.mark.parametrize(
    "text",
    [
        "[1x3, 2x3, 4x3]",
        "[[1, 3], [2, 3], [4, 3]]",
        "'1x3,2 X 3, 4×3'",
        "{min: 1x3, opt: [2, 3], max: 4x3}",
    ],
)
def test_spellings_of_a_range(text):
    assert entry(f"shapes: {{x: {text}}}").shapes == ({"x": RANGE},)


def test_every_key_reaches_the_spec(tmp_path):
    keys = "precision: FP16, keep_fp32: '@decode', workspace: 1 GiB, max_error: 0.5 %, inputs: a"
    keys += ", flags: [kREFIT, --versionCompatible], shapes: [{n: 1}, {n: [2, 4, 8]}]"
    spec = BuildSpec.of(entry(keys))
    assert spec.record_options() == {
        "precision": "fp16",
        "keep_fp32": ["@decode"],
        "workspace": 1 << 30,
        "flags": ["refit", "version_compatible"],
        "shapes": {"n": ["1", "1", "1"]},
        "more_shapes": [{"n": ["2", "4", "8"]}],
    }
    assert (spec.max_error, spec.inputs.name) == (Tolerance(0.005, relative=True), "a")
    assert entry("max_error: 1e-3").max_error == Tolerance(0.001, relative=False)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("precision: fp4", "there is no precision 'fp4'; use fp32, fp16, bf16, int8"),
        ("max_error: '0,5%'", "is not a limit"),
        ("max_error: -1", "is not a limit"),
        ("workspace: 4096", "with a unit"),
        ("keep_fp32: conv", "needs a `precision`"),
        ("flags: fp16", "`precision` chooses it"),
        ("flags: version_compatibel", "did you mean `version_compatible`"),
        ("flags: [tf32, noTF32]", "not both"),
        ("flags: 'a b'", "is not a builder flag"),
        ("shapes: {x: [1, 3, 640, 640]}", "if it is one shape, write 1x3x640x640"),
        ("shapes: {n: [8, 1, 32]}", "min <= opt <= max"),
        ("shapes: {n: [-1, 1, 32]}", "neither a size"),
        ("shapes: {n: {min: 1}}", "the keys min, opt and max"),
        ("shapes: 1x3", "expected a mapping"),
        (f"shapes: [{'{n: 1},' * 33}]", "limit of 32"),
        ("input: a.npz", "did you mean `inputs`"),
    ],
)
def test_a_wrong_value_is_named_with_its_line(keys, said):
    with pytest.raises(BadInput, match=r"test\.yaml:2: ") as refusal:
        entry(keys)
    assert said in refusal.value.message


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("engines: [{name: e, model: m}]", "they need `tensorrt`"),
        ("tensorrt: 10\nengines: [{name: e, model: 'https://a.example/m'}]", "model's hash"),
        ("tensorrt: 10\nengines: [{name: e, model: m}, {name: E, model: n}]", "given twice"),
        ("tensorrt: 10\nengines: [{name: ../e, model: m}]", "is not a name"),
        (
            "tensorrt: 10\nengines: [{name: e, model: m}]\nbuilds: [{name: engines, path: .}]",
            "takes <root>/engines",
        ),
    ],
)
def test_what_the_key_needs_of_the_manifest(text, said):
    with pytest.raises(BadInput, match=said):
        target_of(text)


def test_a_build_may_be_named_engines_where_there_is_no_such_key():
    assert target_of("builds: [{name: engines, path: .}]").builds[0].name == "engines"


def test_entries_merge_by_name(tmp_path):
    parent = "tensorrt: 10\nengines: [{name: a, model: a.onnx, max_error: 1%}, {name: b, model: b}]"
    child = "extends: ../parent\nengines: [{name: a, precision: bf16}, b: null]"
    write(tmp_path, {"parent.yaml": parent, "sub/child.yaml": child})
    (merged,) = load_stack("sub/child.yaml", tmp_path).targets[0].engines
    assert (merged.model.url, merged.precision) == (str(tmp_path / "a.onnx"), "bf16")
    assert str(merged.max_error) == "1%"


VALUES = st.recursive(
    st.text("x019,.%e- ", max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("nm"), inner),
    max_leaves=8,
)


@given(VALUES, st.sampled_from(["profiles", "tolerance", "flags", "workspace", "precision"]))
def test_any_value_is_read_or_refused_cleanly(value, reader):
    with contextlib.suppress(ValueError):
        assert getattr(engine_values, reader)(value) is not None


RTX = "cuda: 12.9, tensorrt: {version: %s, flavor: rtx}"


@pytest.mark.parametrize(
    ("keys", "engine", "rule", "said"),
    [
        ("tensorrt: 8.5", "precision: bf16", "engine-precision", "takes TensorRT 9.0"),
        ("tensorrt: 7.2", "precision: int8", "engine-precision", "takes TensorRT 8.0"),
        ("tensorrt: 10.13, gpu_archs: T4", "precision: bf16", "engine-precision", "not SM 75"),
        ("tensorrt: 8.5", "flags: ampere+", "engine-flags", "ampere_plus takes TensorRT 8.6"),
        (f"{RTX % 1.4}, gpu_archs: [75, 90]", "", "engine-archs", "leaves out SM 75"),
        (f"{RTX % 1.6}, builds: [{{name: a, path: .}}]", "", "rtx-plugins", "a plugin's node"),
    ],
)
def test_check_says_what_a_release_cannot_do(keys, engine, rule, said):
    found = findings_of(f"{keys}, engines: [{{name: e, model: m, {engine}}}]")
    assert [said in one.message for one in found if one.rule == rule] == [True]


def test_check_has_nothing_against_what_a_release_can_do():
    engine = "engines: [{name: e, model: m, precision: bf16, flags: ampere+}]"
    assert (
        findings_of(f"{RTX % 1.7}, gpu_archs: 89, builds: [{{name: a, path: .}}], {engine}") == []
    )
