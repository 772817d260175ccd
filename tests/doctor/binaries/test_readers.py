"""The readers agree with pyelftools and pefile, and refuse damaged files in words."""

import pefile
import pytest
from elftools.elf.elffile import ELFFile
from hypothesis import given, settings
from hypothesis import strategies as st

from support.native import elf, pe, tool
from trtstack.doctor.binaries.model import Unreadable
from trtstack.doctor.machine import this_machine


def read(path):
    return this_machine().read(str(path))


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    dll = pe(folder / "a.dll", [pe(folder / "b.dll")], defines=["one"], version="1.2.3.4")
    library = elf(
        folder / "liba.so", defines=["one"], calls=["puts"], flags=["-s", "-Wl,-rpath,/x"]
    )
    return folder, [dll.read_bytes(), library.read_bytes()]


def test_elf_symbols_and_versions_are_those_of_pyelftools():
    path = tool("gcc", "-print-file-name=libgcc_s.so.1").strip()
    with ELFFile.load_from_path(path) as oracle:
        symbols = [s for s in oracle.get_section_by_name(".dynsym").iter_symbols() if s.name]
        wanted = oracle.get_section_by_name(".gnu.version_r").iter_versions()
        needs = {file.name: tuple(version.name for version in names) for file, names in wanted}
        defined = oracle.get_section_by_name(".gnu.version_d").iter_versions()
        versions = {next(names).name for _, names in defined}
    undefined = [s for s in symbols if s["st_shndx"] == "SHN_UNDEF"]

    binary = read(path)

    assert binary.exports == {s.name for s in symbols if s["st_shndx"] != "SHN_UNDEF"}
    assert binary.imports == {s.name for s in undefined if s["st_info"]["bind"] == "STB_GLOBAL"}
    assert {need.name: need.versions for need in binary.needs if need.versions} == needs
    assert binary.symbol_versions == versions


@pytest.mark.parametrize("style", ["gnu", "sysv"])
def test_an_elf_file_needs_no_section_headers(tmp_path, style):
    flags = [f"-Wl,--hash-style={style}"]
    path = elf(tmp_path / "liba.so", defines=[f"f{n}" for n in range(40)], flags=flags)
    whole = read(path)
    data = bytearray(path.read_bytes())
    data[40:48], data[60:64] = bytes(8), bytes(4)
    path.write_bytes(data)

    assert (read(path).exports, read(path).imports) == (whole.exports, whole.imports)


def test_a_32_bit_elf_file_is_read(tmp_path):
    path = elf(tmp_path / "liba.so.1", defines=["one"], flags=["-m32", "-nostdlib"])

    binary = read(path)

    assert (binary.machine, binary.soname) == ("x86", "liba.so.1")
    assert "one" in binary.exports


def test_pe_exports_are_those_of_pefile(samples):
    path = samples[0] / "a.dll"
    symbols = pefile.PE(data=path.read_bytes()).DIRECTORY_ENTRY_EXPORT.symbols

    binary = read(path)

    assert binary.exports == {t for s in symbols for t in (s.name.decode(), f"#{s.ordinal}")}
    assert [(need.name, need.symbols) for need in binary.needs] == [("b.dll", {"in_b"})]
    assert binary.file_version == (1, 2, 3, 4)


@settings(max_examples=200)
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused(samples, data):
    folder, originals = samples
    content = bytearray(data.draw(st.sampled_from(originals)))
    used = [at for at, byte in enumerate(content) if byte]
    places = st.sampled_from(used) | st.integers(0, 700)
    for at, byte in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=20)):
        content[at] = byte
    (folder / "damaged").write_bytes(content[: data.draw(st.none() | places)])

    try:
        assert read(folder / "damaged").format in ("elf", "pe")
    except Unreadable as error:
        assert str(error).startswith("is ")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda samples: b"", "is empty"),
        (lambda samples: b"version https://git-lfs.example/spec/v1\n", "Git LFS pointer"),
        (lambda samples: b"libnvinfer.so.8.5.1", "neither an ELF nor a Windows file"),
        (lambda samples: samples[0], "is a file for Windows"),
        (lambda samples: samples[0][:1500], "truncated Windows file"),
        (lambda samples: samples[1][:5000], "truncated ELF file"),
    ],
)
def test_a_bad_copy_stops_the_search(tmp_path, doctor, samples, content, cause):
    good = samples[0] / "liba.so"
    (tmp_path / "liba.so").write_bytes(content(samples[1]))

    [found] = doctor(elf(tmp_path / "app", [good]), path=[tmp_path, good.parent])

    assert (found.severity, found.library) == ("error", "liba.so")
    assert cause in found.message
    assert str(good) in found.fix
