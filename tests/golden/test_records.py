"""What a mismatch prints."""

import hashlib
import io
import tarfile

import pytest

from golden import records


@pytest.fixture
def record(tmp_path):
    """Records a layer of path -> bytes, or -> a header's fields, as kept under `key`."""

    def make(members, key="a"):
        with tarfile.open(tmp_path / "layer.tar", "w") as tar:
            for path, member in members.items():
                header, content = tarfile.TarInfo(path), b""
                if isinstance(member, bytes):
                    header.size, content = len(member), member
                else:
                    for field, value in member.items():
                        setattr(header, field, value)
                tar.addfile(header, io.BytesIO(content))
        store = tmp_path / f"store-{key}"
        (store / "keys").mkdir(parents=True, exist_ok=True)
        (store / "keys/unrelated").write_text(sha256(b""))
        (store / "keys" / key).write_text(sha256((tmp_path / "layer.tar").read_bytes()))
        return {"layers": {"conda": records.of_layer(tmp_path / "layer.tar", store)}}

    return make


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def link(target):
    return {"type": tarfile.SYMTYPE, "linkname": target, "mode": 0o777}


def test_the_same_build_is_no_mismatch(record):
    assert records.mismatch(record({"a": b"1"}), record({"a": b"1"})) == ""


def test_it_names_each_file_that_differs_and_no_other(record):
    old = record({"same": b"1", "text": b"1", "gone": b"", "mode": {}, "own": {}, "to": link("a")})
    changed = {"text": b"22", "mode": {"mode": 0o755}, "own": {"uid": 7}, "to": link("b")}
    new = record({"same": b"1", **changed, "fresh": {"type": tarfile.DIRTYPE}}, key="b")
    one, two, empty = (sha256(content)[:12] for content in (b"1", b"22", b""))

    assert records.mismatch(old, new).splitlines() == [
        "layer conda was {}, and is {}".format(
            *(r["layers"]["conda"]["digest"] for r in (old, new))
        ),
        "  added fresh: folder 0644 0:0",
        f"  removed gone: file 0644 0:0 0 {empty}",
        f"  changed mode: was file 0644 0:0 0 {empty}, is file 0755 0:0 0 {empty}",
        f"  changed own: was file 0644 0:0 0 {empty}, is file 0644 7:0 0 {empty}",
        f"  changed text: was file 0644 0:0 1 {one}, is file 0644 0:0 2 {two}",
        "  changed to: was link 0777 0:0 -> a, is link 0777 0:0 -> b",
    ]


def test_it_says_when_only_headers_differ(record):
    shown = records.mismatch(record({"a": {}}), record({"a": {"mtime": 1}}, key="b"))
    assert shown.endswith("the files are the same: their order, times or tar headers differ")


def test_a_long_list_is_cut(record):
    new = record({f"file{number}": b"" for number in range(50)} | {"a": b""}, key="b")
    assert records.mismatch(record({"a": b""}), new).endswith("\n  and 10 more")


def test_other_bytes_under_the_same_key_warn_of_warm_stores(record):
    shown = records.mismatch(record({"a": b"1"}), record({"a": b"2"}))
    assert "  changed a: " in shown
    assert "The bytes of conda moved under an unchanged store key" in shown


def test_another_key_for_the_same_bytes_has_its_own_message(record):
    assert records.mismatch(record({"a": b"1"}), record({"a": b"1"}, key="b")) == (
        "The store key of conda changed and the bytes did not, so users' warm stores and shared "
        "caches would go cold."
    )


def test_it_names_layers_that_come_and_go(record):
    old = record({"a": b"1"})
    new = {"layers": {"wheels": old["layers"]["conda"]}}
    assert records.mismatch(old, new) == "layer conda is gone\nlayer wheels is new"


def test_it_names_the_settings_of_the_image_that_differ():
    old = {"digest": "old", "config": {"Env": ["A=a b", "B=1"]}, "layers": {}}
    new = {"digest": "new", "config": {"Env": ["A=a\u00a0b", "B=1"]}, "layers": {}}
    assert records.mismatch(old, new).splitlines() == [
        "the image was old, and is new",
        '  config - "A=a b",',
        '  config + "A=a\\u00a0b",',
    ]
