"""An image's layers, read in place, show what unpacking them would."""

import io
import os
import tarfile
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from trtstack.doctor.filesystem import Disk, ImageFiles
from trtstack.errors import Failed


def layer(path, members, format=tarfile.PAX_FORMAT):
    """Bytes make a file, `-> x` a symbolic link, `=> x` a hard link, and None a folder."""
    kinds = {"-> ": tarfile.SYMTYPE, "=> ": tarfile.LNKTYPE}
    with tarfile.open(path, "w", format=format) as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, str):
                info.type, info.linkname = kinds[content[:3]], content[3:]
            elif content is None:
                info.type = tarfile.DIRTYPE
            else:
                info.size = len(content)
            archive.addfile(info, io.BytesIO(content) if info.size else None)
    return path


def test_later_layers_replace_and_hide(tmp_path):
    lower = {"./a/kept": b"1", "./a/gone/x": b"2", "./b/old": b"3", "./c": b"4", "./d": b"5"}
    upper = {"a/.wh.gone": b"", "b/new": b"6", "b/.wh..wh..opq": b"", "c": b"7", "e": "=> ./d"}

    files = ImageFiles([layer(tmp_path / "1", lower), layer(tmp_path / "2", upper)])

    shown = {path: files.text(path) for path in files.walk("/", 3) if files.is_file(path)}
    assert shown == {"/a/kept": "1", "/b/new": "6", "/c": "7", "/d": "5", "/e": "5"}


def test_links_stay_inside_the_image(tmp_path):
    members = {"etc/passwd": b"ours", "up": "-> ../../etc", "top": "-> /etc", "loop": "-> loop"}

    files = ImageFiles([layer(tmp_path / "1", members)])

    assert files.text("/up/passwd") == files.text("/top/../etc/passwd") == "ours"
    assert files.real("/loop") is None


@pytest.mark.parametrize("format", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT, tarfile.USTAR_FORMAT])
def test_long_names(tmp_path, format):
    name = f"{'folder/' * 18}库.so"
    link = {} if format == tarfile.USTAR_FORMAT else {"link": f"-> {name}"}

    files = ImageFiles([layer(tmp_path / "1", {name: b"x", **link, "after": b"y"}, format)])

    assert [files.text(f"/{path}") for path in (name, *link, "after")] == ["x"] * (
        1 + len(link)
    ) + ["y"]


def test_a_damaged_layer_is_named(tmp_path):
    (tmp_path / "1").write_bytes(b"x" * 2000)

    with pytest.raises(Failed, match="cannot be read"):
        ImageFiles([tmp_path / "1"])


paths = st.lists(st.sampled_from(["a", "b", "c", ".."]), min_size=1, max_size=3).map("/".join)
places = st.sampled_from(["b", "c", "a/a", "a/b", "a/c"])
contents = st.binary(max_size=600) | st.none() | paths.map("-> ".__add__)


@given(members=st.dictionaries(places, contents), asked=st.lists(paths, max_size=20))
def test_paths_resolve_as_on_a_disk(members, asked):
    deep = "1/2/3/4/5/6/7/8/9/0/" * 2
    with tempfile.TemporaryDirectory() as folder:
        top = Path(folder).resolve()
        tar = layer(top / "tar", {f"{deep}a": None} | {deep + k: v for k, v in members.items()})
        (top / deep / "a").mkdir(parents=True)
        for name, content in members.items():
            if isinstance(content, str):
                (top / deep / name).symlink_to(content[3:])
            elif content is None:
                (top / deep / name).mkdir()
            else:
                (top / deep / name).write_bytes(content)
        image, disk = ImageFiles([tar]), Disk()

        for path in asked:
            inside, outside = f"/{deep}{path}", f"{top}/{deep}{path}"
            assert bool(image.real(inside)) == os.path.exists(outside)  # noqa: PTH110
            assert image.names(inside) == disk.names(outside)
            assert image.head(inside, 1000) == disk.head(outside, 1000)
