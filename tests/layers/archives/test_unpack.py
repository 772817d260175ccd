import io
import tarfile
import tracemalloc
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.archives import STUB, HardLink, Link, Program, pack
from trtstack.errors import BadInput
from trtstack.layers.archives.unpack import move_under, rearrange, unpack, without_links
from trtstack.layers.entries import FILE, PROGRAM
from trtstack.layers.tar import write_folder

FORMATS = ["a.tar", "a.tar.gz", "a.tar.xz", "a.tar.bz2", "a.tar.zst", "a.zip", "a.7z", "a.exe"]
TREE = {"top/bin/tool": b"tool", "top/库 $x/it's.txt": b"text" * 5000, "top/empty": b""}


def unpacked(archive, **options):
    return unpack(archive, archive.name, archive.parent / "into", **options)


def moved(archive, places):
    return rearrange(archive, archive.name, archive.parent / "into", places.get)


def view(entries):
    return {
        entry.path: entry.content.read_bytes() if entry.content else Link(entry.link)
        for entry in entries
        if not entry.is_folder
    }


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_files_whatever_the_file_is_called(tmp_path, name):
    nameless = pack(tmp_path / name, TREE).rename(tmp_path / "download")
    assert view(unpacked(nameless)) == TREE


@pytest.mark.parametrize("name", FORMATS)
def test_files_are_stripped_moved_and_left_out(tmp_path, name):
    archive = pack(tmp_path / name, TREE)
    stripped = {path.partition("/")[2]: content for path, content in TREE.items()}
    assert view(unpacked(archive, strip=1)) == stripped
    places = {path: path.partition("/")[2] for path in TREE if not path.endswith("bin/tool")}
    assert view(moved(archive, places)) == {"库 $x/it's.txt": b"text" * 5000, "empty": b""}


@pytest.mark.parametrize("name", FORMATS)
def test_a_cut_archive_is_named(tmp_path, name):
    archive = pack(tmp_path / name, TREE)
    whole = archive.read_bytes()
    archive.write_bytes(whole[: len(whole) // 2 if name == "a.tar" else -60])
    with pytest.raises(BadInput, match=f"{name} cannot be unpacked"):
        unpacked(archive)


@pytest.mark.parametrize("name", FORMATS[1:])
def test_a_flipped_byte_is_refused_or_harmless(tmp_path, name):
    whole = pack(tmp_path / name, TREE).read_bytes()
    for position in range(len(STUB) if name == "a.exe" else 0, len(whole)):
        data = bytearray(whole)
        data[position] ^= 0x55
        (tmp_path / name).write_bytes(data)
        try:
            entries = unpacked(tmp_path / name)
        except BadInput as error:
            assert f"{name} cannot be unpacked" in error.message
        else:
            # zstd's checksum is optional, and this archive has none.
            assert name == "a.tar.zst" or view(entries) == TREE, position


def test_a_tar_cut_or_garbled_between_members_is_not_taken_for_whole(tmp_path):
    whole = pack(tmp_path / "a.tar", {"one": b"1", "two": b"2"}).read_bytes()
    ends = {b"": "ends early", b"x" * 999: "garbled", b"x" + bytes(2047): "garbled"}
    for end, words in ends.items():
        (tmp_path / "a.tar").write_bytes(whole[:1024] + end)
        with pytest.raises(BadInput, match=words):
            unpacked(tmp_path / "a.tar")


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"\n<!DOCTYPE html><title>Log in</title>", "web page"), (b"", "not a tar"), (STUB, "not a")],
)
def test_what_is_no_archive(tmp_path, content, words):
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(BadInput, match=words):
        unpacked(tmp_path / "a.zip")


def test_a_zip_behind_a_stub(tmp_path):
    (tmp_path / "a.exe").write_bytes(STUB + pack(tmp_path / "a.zip", TREE).read_bytes())
    assert view(unpacked(tmp_path / "a.exe")) == TREE


def test_zip_names_as_windows_tools_write_them(tmp_path):
    archive = pack(tmp_path / "a.zip", {"top\\bin\\": b"", "top\\bin\\XXX.dll": b"x"})
    archive.write_bytes(archive.read_bytes().replace(b"XXX", "库".encode()))
    assert not zipfile.ZipFile(archive).infolist()[1].flag_bits
    assert view(unpacked(archive)) == {"top/bin/库.dll": b"x"}


@pytest.mark.parametrize("name", ["a.tar", "a.zip"])
def test_modes_and_links_are_kept(tmp_path, name):
    members = {"./bin/a": Program(b"a"), "lib/b.1": b"b", "lib/b": Link("b.1"), "l": Link("lib")}
    entries = {entry.path: entry for entry in unpacked(pack(tmp_path / name, members))}
    assert (entries["bin/a"].mode, entries["lib/b.1"].mode) == (PROGRAM, FILE)
    assert (entries["lib/b"].link, entries["l"].link) == ("b.1", "lib")


def test_a_hard_link_outlives_the_file_that_was_left_out(tmp_path):
    archive = pack(tmp_path / "a.tar.gz", {"a": b"same", "b": HardLink("a")})
    assert view(unpacked(archive)) == {"a": b"same", "b": b"same"}
    assert view(moved(archive, {"b": "b"})) == {"b": b"same"}


def test_a_file_below_a_link_lands_where_the_link_points(tmp_path):
    archive = pack(tmp_path / "a.tar", {"lib64": Link("lib"), "lib64/a.so": b"a"})
    assert view(unpacked(archive)) == {"lib/a.so": b"a", "lib64": Link("lib")}


@pytest.mark.parametrize(
    "members",
    [
        {"../x": b"x"},
        {"a/../../x": b"x"},
        {"/x": b"x"},
        {"C:\\x": b"x"},
        {"a\\..\\..\\x": b"x"},
        {"a": Link(".."), "a/x": b"x"},
        {"a": Link("/"), "a/x": b"x"},
        {"a": HardLink("../x")},
    ],
)
def test_a_name_that_leads_outside_is_refused(tmp_path, members):
    with pytest.raises(BadInput, match="outside its folder"):
        unpacked(pack(tmp_path / "a.tar", members))


def test_a_link_that_leads_outside_is_left_out_with_a_warning(tmp_path, caplog):
    archive = pack(tmp_path / "a.tar", {"a": b"a", "up": Link("../x"), "root": Link("/x")})
    assert view(unpacked(archive)) == {"a": b"a"}
    assert "left out up" in caplog.text and "left out root" in caplog.text


def test_links_become_copies_for_windows(tmp_path):
    members = {"d/a": b"a", "d/b": Link("a"), "e": Link("d"), "gone": Link("x"), "f": Link("e/b")}
    copies = without_links(unpacked(pack(tmp_path / "a.tar", members)))
    assert view(copies) == dict.fromkeys(["d/a", "d/b", "e/a", "e/b", "f"], b"a")


_paths = st.lists(
    st.sampled_from(["a", "b", "a", "b", "c", ".", ".."]), min_size=1, max_size=3
).map("/".join)
_values = st.one_of(st.just(b"new"), st.none(), _paths.map(Link), _paths.map(HardLink))


@settings(max_examples=400)
@given(st.lists(st.tuples(_paths, _values), max_size=6), st.integers(0, 1))
def test_nothing_is_written_or_linked_outside(tmp_path_factory, members, strip):
    work = tmp_path_factory.mktemp("any")
    try:
        entries = unpacked(pack(work / "a.tar", members), strip=strip)
    except BadInput:
        return
    out = work / "x" / "y"
    out.mkdir(parents=True)
    write_folder(move_under(entries, "inside"), out)
    assert sorted(path.name for path in work.iterdir()) == ["a.tar", "into", "x"]
    for path in set((work / "x").rglob("*")) - {out}:
        if path.exists():
            assert path.resolve().is_relative_to(out / "inside")
    assert all(entry.link is None for entry in without_links(entries))


class _Zeros(io.RawIOBase):
    def readinto(self, buffer):
        return len(buffer)


def test_a_large_member_is_streamed(tmp_path):
    info = tarfile.TarInfo("big")
    info.size = 64 << 20
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz", compresslevel=1) as tar:
        tar.addfile(info, _Zeros())
    tracemalloc.start()
    try:
        (entry,) = unpacked(tmp_path / "a.tar.gz")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert entry.content.stat().st_size == info.size
    assert peak < info.size / 4
