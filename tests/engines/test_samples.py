"""Shapes by name, and real inputs as people save them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.engines import dense_model, resize_model, rows, save
from trtstack.engines import samples
from trtstack.engines.onnx_file import BadModel, Input, OnnxFile, describe
from trtstack.engines.shapes import choose_shapes
from trtstack.engines.spec import parse_shapes
from trtstack.errors import BadInput

NAMES = ("batch", "length")
TEXT = OnnxFile(b"", tuple(Input(name, "int64", (None, None), NAMES) for name in ("ids", "mask")))


def shapes(*texts):
    return dict(map(parse_shapes, texts))


def test_dimensions_serve_every_input_and_an_input_wins():
    chosen = choose_shapes("m", TEXT, shapes("batch=1,8,32", "length=16", "mask=2x4"))
    assert chosen == {"ids": ((1, 16), (8, 16), (32, 16)), "mask": ((2, 4),) * 3}


def test_one_message_names_every_input_that_lacks_a_shape(tmp_path):
    others = (Input("image", "float32", (None, 3)), *describe(resize_model(tmp_path / "m")).inputs)
    model = OnnxFile(b"", TEXT.inputs + others, shape_inputs=("target_hw",))
    with pytest.raises(BadModel) as refusal:
        choose_shapes("m", model, shapes("batch=1"), by_flag=False)
    said = str(refusal.value)
    assert all(f"its input {name} " in said for name in ("ids", "mask", "image", "target_hw"))
    assert "{length: [MIN, OPT, MAX], image: [MIN, OPT, MAX], target_hw: [MIN, OPT, MAX]}" in said


def test_three_numbers_for_an_input_of_three_dimensions_are_ambiguous():
    model = OnnxFile(b"", (Input("x", "float32", (None, 3, 8)),))
    with pytest.raises(BadModel, match="for one shape, write 1x3x8"):
        choose_shapes("m", model, shapes("x=1,3,8"), by_flag=False)
    with pytest.raises(BadModel, match="batch is a dimension"):
        choose_shapes("m", TEXT, shapes("batch=1x3", "length=4"))
    with pytest.raises(BadModel, match="too large"):
        choose_shapes("m", TEXT, shapes("batch=100000", "length=100000"))


def test_a_shape_tensor_gets_its_values(tmp_path):
    model = describe(resize_model(tmp_path / "m.onnx"))
    assert model.shape_inputs == ("target_hw",)
    profile = choose_shapes("m", model, shapes("target_hw=16x16,32x24,64x64"))
    assert samples.make_noise(model, profile).feed["target_hw"].tolist() == [32, 24]
    masks = np.zeros((2, 1, 16, 16))
    read = samples.read_samples(
        save(tmp_path / "a.npz", mask=masks, target_hw=[20, 30]), model, [profile]
    )
    assert [one.feed["target_hw"].tolist() for one in read] == [[20, 30]] * 2
    with pytest.raises(BadModel, match="target_hw is 20x99, and the engine takes 16x16 to 64x64"):
        samples.read_samples(
            save(tmp_path / "a.npz", mask=masks, target_hw=[20, 99]), model, [profile]
        )


@pytest.fixture
def read(tmp_path):
    model = describe(dense_model(tmp_path / "m.onnx"))

    def run(place=None, sizes="1,2,4", **arrays):
        profile = choose_shapes("m", model, shapes(f"batch={sizes}"))
        return samples.read_samples(place or save(tmp_path / "a.npz", **arrays), model, [profile])

    return run


@pytest.mark.parametrize(
    ("arrays", "batches"),
    [
        ({"x": rows(3)}, [3]),
        ({"x": rows(3).astype(">f8")}, [3]),
        ({"x": np.asfortranarray(rows(3))}, [3]),
        ({"arr_0": rows(3)}, [3]),
        ({"x": rows(1)[0]}, [1]),
        ({"x": rows(6).reshape(3, 2, 16)}, [2, 2, 2]),
        ({"x": rows(8)}, [4, 4]),
    ],
)
def test_ways_of_saving_samples(read, arrays, batches):
    found = [sample.feed["x"] for sample in read(**arrays)]
    assert [len(one) for one in found] == batches
    assert b"".join(one.tobytes() for one in found) == rows(sum(batches)).tobytes()


@given(st.integers(1, 20), st.integers(1, 6))
def test_no_row_is_lost_and_each_keeps_its_expected_output(tmp_path_factory, count, size):
    folder, data = tmp_path_factory.mktemp("rows"), rows(max(count, size))
    model = describe(dense_model(folder / "m.onnx", batch=size))
    found = samples.read_samples(save(folder / "a.npz", x=data, y=-data), model, [{}])
    assert all(np.array_equal(one.expected["y"], -one.feed["x"]) for one in found)
    assert {row.tobytes() for one in found for row in one.feed["x"]} == {r.tobytes() for r in data}


def test_a_folder_holds_files_of_different_shapes(read, tmp_path):
    save(tmp_path / "data/b.npz", x=rows(2))
    save(tmp_path / "data/sub/a.npz", x=rows(1)).rename(tmp_path / "data/sub/a.NPZ")
    (tmp_path / "data/._b.npz").touch()
    assert [len(sample.feed["x"]) for sample in read(tmp_path / "data")] == [2, 1]
    (tmp_path / "empty").mkdir()
    with pytest.raises(BadInput, match=r"hold no \.npz file"):
        read(tmp_path / "empty")


@pytest.mark.parametrize(
    ("arrays", "said"),
    [
        ({"X": rows(1)}, "there is no array for x; the file holds X"),
        ({"x": rows(2).T}, "x is 16x2, and the engine takes 1x16 to 4x16"),
        ({"x": rows(0)}, "x is 0x16"),
        ({"x": ["a"]}, "and not numbers"),
        ({"x": np.array([{}])}, "only plain arrays"),
        ({"x": np.full((1, 16), 1e300)}, "values that the input's type, float32, lacks"),
        ({"x": rows(8), "y": rows(2)}, "there are 8 samples, and the output y is 2x16"),
    ],
)
def test_wrong_samples_are_named(read, arrays, said):
    with pytest.raises(BadModel, match=r"a\.npz") as refusal:
        read(**arrays)
    assert said in str(refusal.value)


def test_token_ids_are_not_rounded(tmp_path):
    file = save(tmp_path / "a.npz", ids=[[1.5]], mask=[[True]])
    with pytest.raises(BadModel, match="ids has values"):
        samples.read_samples(file, TEXT, [choose_shapes("m", TEXT, shapes("batch=1", "length=1"))])


def test_other_files_and_too_large_ones_are_refused(read, tmp_path, monkeypatch):
    whole = save(tmp_path / "a.npz", x=rows(4)).read_bytes()
    np.save(tmp_path / "plain.npy", rows(1))
    for content, said in (
        (b"", "not an .npz"),
        (whole[:-30], "cut short"),
        ((tmp_path / "plain.npy").read_bytes(), "numpy.savez"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ):
        (tmp_path / "b.npz").write_bytes(content)
        with pytest.raises(BadModel, match=said):
            read(tmp_path / "b.npz")
    monkeypatch.setattr(samples, "MOST_BYTES", 100)
    with pytest.raises(BadModel, match="GiB in all"):
        read(tmp_path / "a.npz")


def test_a_misspelt_output_gets_a_warning(read, caplog):
    assert read(x=rows(1), Y=rows(1))[0].expected == {}
    assert "no input or output named Y. Its outputs are y" in caplog.text
