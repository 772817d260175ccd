"""Files that go from a conda package straight into a tar give the bytes that staging gives."""

import io
import json
import tarfile
from contextlib import nullcontext

import pytest
from conda_package_streaming.create import conda_builder
from hypothesis import given
from hypothesis import strategies as st

from support.plans import plan_of
from trtstack.errors import Failed
from trtstack.files import sha256_file
from trtstack.layers import packing
from trtstack.layers.conda import rattler_install
from trtstack.layers.entries import FILE, Entry, Promised
from trtstack.layers.readers.member import Member
from trtstack.layers.tar import write_tar
from trtstack.lock.model import Lock
from trtstack.lock.pins import BasePin, CondaPackage

PLAIN = {"lib/z.so": b"z" * 700, "bin/tool": b"#!", "lib/a.so": "z.so", "share/空": b""}


def packed(entries):
    out = io.BytesIO()
    write_tar(entries, out)
    return out.getvalue()


@given(
    st.dictionaries(st.text("aé.", max_size=120), st.binary(max_size=1100), max_size=8),
    st.randoms(),
)
def test_gaps_are_filled_in_any_order(files, random):
    entries = [Entry(f"d/f{name}", content, mode=FILE) for name, content in files.items()]
    members = [Member(e.path, "file", chunks=lambda e=e: [e.content]) for e in entries]
    random.shuffle(members)

    def source():
        return nullcontext(iter(members))

    promised = [Promised(e.path, size=len(e.content), source=source, name=e.path) for e in entries]
    mixed = [random.choice(pair) for pair in zip(entries, promised, strict=True)]
    assert packed(mixed) == packed(entries)


def conda_package(folder, name, files, **rows):
    """Bytes make a file, text a symbolic link, and a list a hard link. `rows` edit the index."""
    listed = []
    (folder := folder / "channel" / "linux-64").mkdir(parents=True, exist_ok=True)

    def add(path, content):
        header = tarfile.TarInfo(path)
        header.mode = 0o775 if path.startswith("bin/") else 0o664
        if isinstance(content, bytes):
            header.size = len(content)
            return tar.addfile(header, io.BytesIO(content))
        header.type = tarfile.SYMTYPE if isinstance(content, str) else tarfile.LNKTYPE
        header.linkname = "".join(content)
        return tar.addfile(header)

    with conda_builder(f"{name}-1-0", folder) as tar:
        for path, content in files.items():
            add(path, content)
            kind = "softlink" if isinstance(content, str) else "hardlink"
            size = len(files[content[0]] if isinstance(content, list) else content)
            listed.append({"_path": path, "path_type": kind, "size_in_bytes": size})
        index = {"name": name, "version": "1", "build": "0", "build_number": 0, "license": "MIT"}
        add("info/index.json", json.dumps(index | {"subdir": "linux-64"}).encode())
        listed = [row | rows.get(row["_path"], {}) for row in listed]
        add("info/paths.json", json.dumps({"paths": listed, "paths_version": 1}).encode())
    file = folder / f"{name}-1-0.conda"
    return CondaPackage(name, "1", str(file), sha256_file(file), "linux-64")


@pytest.fixture
def staged_for(tmp_path, own_store, monkeypatch):
    """Packs a layer both ways. Returns the packages that the quick way had to install."""
    installed, install = set(), rattler_install.install

    def noting(files, *rest):
        installed.update(file.name.partition("-")[0] for file in files)
        install(files, *rest)

    def compare(*packages):
        plan = plan_of(tmp_path, Lock("linux-64", conda=packages, base=BasePin("b:1", None)))
        (recipe,) = plan.layers.shipped
        with plan.layers.workbench(own_store) as workbench:
            with monkeypatch.context() as patch:
                patch.setattr(rattler_install, "install", noting)
                (layer,) = packing.pack([recipe], workbench)
            with packing.staged(recipe, workbench) as entries:
                assert layer.path.read_bytes() == packed(entries)
        assert layer.sha256 == sha256_file(layer.path)
        return installed

    return compare


def test_only_a_package_that_names_its_prefix_is_staged(tmp_path, staged_for):
    placed = {"conf": {"prefix_placeholder": "/placeholder", "file_mode": "text"}}
    other = conda_package(tmp_path, "placed", {"conf": b"/placeholder/lib"}, **placed)
    assert staged_for(conda_package(tmp_path, "plain", PLAIN), other) == {"placed"}


@pytest.mark.parametrize(
    ("files", "rows"),
    [
        ({}, {"lib/z.so": {"size_in_bytes": 699}}),
        ({}, {"lib/z.so": {"size_in_bytes": 70_000}}),
        ({}, {"lib/z.so": {"size_in_bytes": None}}),
        ({"lib/far": "./" * 60 + "z.so"}, {}),
        ({"lib/twin": ["lib/z.so"]}, {}),
    ],
    ids=["short", "long", "no size", "long link", "hard link"],
)
def test_a_package_that_does_not_fit_its_gaps_is_staged(tmp_path, staged_for, files, rows):
    assert staged_for(conda_package(tmp_path, "odd", PLAIN | files, **rows)) == {"odd"}


def test_the_installer_settles_a_path_that_two_packages_hold(tmp_path, staged_for):
    second = conda_package(tmp_path, "second", {"lib/z.so": b"other"})
    assert staged_for(conda_package(tmp_path, "first", PLAIN), second) == {"first", "second"}


def test_a_folder_where_another_package_has_a_link_or_a_file(tmp_path, own_store, caplog):
    first = conda_package(tmp_path, "first", {"lib64/a": b"a", "lib": "lib64", "doc": b"a file"})
    second = conda_package(tmp_path, "second", {"lib/b": b"b", "doc/page": b"page"})
    lock = Lock("linux-64", conda=(first, second), base=BasePin("b:1", None))
    plan = plan_of(tmp_path, lock).layers
    with plan.workbench(own_store) as workbench:
        (layer,) = packing.pack(plan.shipped, workbench)
    paths = [path.partition("/env/")[2] for path in packing.layer_paths(layer, own_store)]
    own = [path for path in paths if path and not path.startswith("conda-meta")]
    assert own == ["doc/", "doc/page", "lib", "lib64/", "lib64/a", "lib64/b"]
    assert "/opt/trtstack/env/doc, and another a folder" in caplog.text


def test_a_file_that_only_the_index_has_is_an_error(tmp_path, staged_for):
    with pytest.raises(Failed, match="could not install"):
        staged_for(conda_package(tmp_path, "odd", PLAIN, **{"bin/tool": {"_path": "bin/absent"}}))


def test_what_is_no_conda_package_is_named(tmp_path, staged_for):
    (file := tmp_path / "page-1-0.conda").write_text("<html>")
    with pytest.raises(Failed, match=r"page-1-0\.conda is not a valid conda package"):
        staged_for(CondaPackage("page", "1", str(file), sha256_file(file), "linux-64"))
