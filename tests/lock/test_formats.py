"""Reading and writing the two files."""

import codecs
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.cli import trtstack
from trtstack.errors import BadInput
from trtstack.lock import formats, lockfiles, locking
from trtstack.lock.model import CondaRequest, Derivation, Lock, Record
from trtstack.lock.pins import ArchivePin, BasePin, CondaPackage, GitPin, Wheel
from trtstack.manifest.load import load_stack

# Written by the first release. Never regenerate these: every later release must read them.
FROZEN = Path(__file__).with_name("format-1")
PINS, CONDA = lockfiles.paths(FROZEN, "frozen", "linux")

texts = st.sampled_from(["3.10", "1e3", "no", "null", "~", "pending", "a: b", "#"]) | st.text(
    st.characters(exclude_categories=["C", "Zl", "Zp"]), min_size=1, max_size=12
)
hashes = st.sampled_from(["0" * 64, "1e" + "2" * 62, "ab" * 32])


def several(strategy):
    return st.lists(strategy, max_size=2).map(tuple)


locks = st.builds(
    Lock,
    platform=st.just("linux-64"),
    versions=st.dictionaries(st.sampled_from(["python", "cuda"]), texts),
    conda=several(
        st.builds(
            CondaPackage,
            texts,
            texts,
            st.just("c/noarch/a-1-0.conda"),
            hashes,
            st.just("linux-64"),
            st.dictionaries(texts, texts, max_size=2),
            st.booleans(),
        )
    ),
    wheels=several(st.builds(Wheel, texts, texts, st.just("a.whl"), hashes, st.none() | texts)),
    archives=several(
        st.builds(
            ArchivePin,
            texts,
            st.just("archive"),
            st.just("a.zip"),
            st.none() | texts,
            st.none() | hashes,
            login=st.booleans(),
        )
    ),
    commits=several(st.builds(GitPin, texts, texts, texts, st.none() | st.just("1" * 40))),
    image_format=st.sampled_from([1, 2]),
    base=st.none() | st.builds(BasePin, texts, st.none() | hashes.map("sha256:{}".format)),
)


def parse(pins=None, conda=None):
    pins, conda = PINS.read_bytes() if pins is None else pins, conda or CONDA.read_bytes()
    return formats.parse(pins, conda, PINS, CONDA)


@given(locks, texts)
def test_what_is_written_is_read_back(lock, text):
    derivation = Derivation({"cuda": "pip"}, (CondaRequest("linux-64", (text,), (text,)),))
    record = Record(lock, {"python": text, "conda": [text]}, derivation)
    assert (
        parse(formats.pins_text(record).encode(), formats.conda_text(record, text).encode())
        == record
    )


@given(st.data())
def test_damage_is_read_or_refused_and_never_a_crash(data):
    files = [PINS.read_bytes().splitlines(True), CONDA.read_bytes().splitlines(True)]
    lines = data.draw(st.sampled_from(files))
    at = data.draw(st.integers(0, min(len(lines), 90) - 1))
    key = lines[at].partition(b":")[0]
    lines[at] = data.draw(
        st.sampled_from(
            [b"", b"\xff\n", b"- x\n", key + b": [a]\n", key + b": {a: b}\n", key + b":\n"]
        )
    )
    try:
        record = parse(*map(b"".join, files))
    except BadInput as error:
        assert "linux." in error.message
        assert error.fix
    else:
        assert record.lock.platform == "linux-64"


def test_format_1_locks_are_still_fresh_and_whole():
    stack = load_stack("frozen", FROZEN)
    linux, windows = (locking.current(stack, target) for target in stack.targets)
    assert linux.versions["python"].startswith("3.12.")
    assert [wheel.name for wheel in linux.wheels] == ["idna"]
    assert [sdist.source.file for sdist in linux.sdists] == ["docopt-0.6.2.tar.gz"]
    assert "setuptools" in {wheel.name for wheel in linux.sdists[0].build_requires}
    assert [p.name for p in linux.conda if p.name.startswith("sysroot") and p.build_only]
    assert windows.commits[0].commit == "94e2b9ef6d2cce74c76cdad499cca36cc4949197"
    assert windows.base.digest is None
    assert {pin.kind for pin in windows.archives} == {"archive", "cuda", "source", "tensorrt"}


@pytest.mark.parametrize(
    "save",
    [
        lambda raw: raw.replace(b"\n", b"\r\n"),
        lambda raw: codecs.BOM_UTF8 + raw,
        lambda raw: raw.decode().encode("utf-16"),
    ],
)
def test_a_lock_saved_on_windows_is_the_same(save):
    assert parse(save(PINS.read_bytes()), save(CONDA.read_bytes())) == parse()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"versions:", b"<<<<<<< HEAD\nversions:", r"pins\.yaml:4: an unresolved merge conflict"),
        (b"versions:", b"versions: [", r"pins\.yaml:\d+: not valid YAML"),
        (b"format: 1", b"", "is not a lock"),
        (b"format: 1", b"format: 2\nimage_format: new", "has no `image_format` number"),
        (b"sha256: ", b"sha256: ../", "is not a valid sha256"),
        (b"file: ", b"file: ../", "is not a valid file"),
        (b"platform: linux-64", b"platform: beos", "platform: Input should be"),
    ],
)
def test_a_damaged_lock_is_named(old, new, message):
    with pytest.raises(BadInput, match=message):
        parse(PINS.read_bytes().replace(old, new, 1))


@pytest.mark.parametrize("header", [b"format: 3", b"format: 2\nimage_format: 3"])
@pytest.mark.parametrize("flags", [["--check"], [], ["--update"]])
def test_a_newer_format_is_refused_and_left_alone(tmp_path, flags, header):
    shutil.copytree(FROZEN, tmp_path, dirs_exist_ok=True)
    pins = lockfiles.paths(tmp_path, "frozen", "linux")[0]
    newer = pins.read_bytes().replace(b"format: 1", header)
    pins.write_bytes(newer)
    assert (
        "Upgrade trtstack"
        in trtstack("lock", "--target", "linux", *flags, cwd=tmp_path, status=2).stderr
    )
    assert pins.read_bytes() == newer
