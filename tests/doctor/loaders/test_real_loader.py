"""On generated layouts, doctor and glibc's loader pick the same files."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from support.native import elf, set_machine, tool
from trtstack.doctor.filesystem import Disk
from trtstack.doctor.loaders.follow import follow
from trtstack.doctor.loaders.linux import CACHE, read_cache
from trtstack.doctor.loaders.model import Program
from trtstack.doctor.machine import this_machine

# The system has a libm too, which the loader's cache finds.
NAMES = ["liba.so", "libb.so.1", "libc3.so", "libm.so.6"]
FOLDERS = ["one", "two", "deep/three", "bin"]
ENTRIES = [
    *(f"{{top}}/{folder}" for folder in [*FOLDERS, "link", "link/..", "absent"]),
    *("$ORIGIN", "${{ORIGIN}}/../two", "$ORIGIN/../one", "$ORIGIN/../deep/three", "one"),
]
folders = st.lists(st.sampled_from(ENTRIES), max_size=3)
linking = st.fixed_dictionaries(
    {
        "needs": st.lists(st.sampled_from(NAMES), unique=True, min_size=1, max_size=3),
        "folders": folders,
        "tag": st.sampled_from(["--disable-new-dtags", "--enable-new-dtags"]),
        "defaults": st.sampled_from([True, True, True, False]),
    }
)
libraries = st.dictionaries(
    st.tuples(st.sampled_from(FOLDERS), st.sampled_from(NAMES)),
    st.tuples(st.sampled_from(["file", "file", "file", "link", "foreign", "dangling"]), linking),
    min_size=5,
    max_size=10,
)
search_path = st.lists(st.sampled_from([e for e in ENTRIES if "$" not in e] + [""]), max_size=3)


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    (folder / "it.c").write_text("void _start(void) {}")
    tool("gcc", "-fPIC", "-c", "it.c", cwd=folder)
    for name in NAMES:
        tool("ld", "-shared", "-soname", name, "it.o", "-o", name, cwd=folder)
    elf(folder / "program")
    return folder


def link(parts, top, path, how, *kind):
    entries = ":".join(entry.format(top=top) for entry in how["folders"])
    flags = [how["tag"], "-rpath", entries] if entries else []
    flags += [] if how["defaults"] else ["-z", "nodefaultlib"]
    needs = [name for name in how["needs"] if name != path.name]
    tool("ld", *kind, *flags, "it.o", *needs, "-o", path, cwd=parts)


def lay_out(parts, top, program, libraries):
    for folder in [*FOLDERS, "real"]:
        (top / folder).mkdir(parents=True)
    (top / "link").symlink_to("deep/three")
    for number, ((folder, name), (kind, how)) in enumerate(libraries.items()):
        path = top / folder / name
        if kind in ("link", "dangling"):
            path.symlink_to(top / f"real/{number}")
        if kind != "dangling":
            link(parts, top, path.resolve(), how, "-shared", "-soname", name)
        if kind == "foreign":
            set_machine(path, 21)
    loader = this_machine().read(str(parts / "program")).interpreter
    link(parts, top, top / "bin/program", program, "-pie", "--dynamic-linker", loader)
    (top / "started").symlink_to("bin/program")
    return top / "started"


def by_the_loader(program, search):
    env = {"LD_TRACE_LOADED_OBJECTS": "1", "LD_LIBRARY_PATH": search}
    shown = subprocess.run([program], env=env, capture_output=True, text=True, check=True).stdout
    found = re.findall(r"^\t(?:\S+ => )?(\S+) \(0x", shown, re.MULTILINE)
    files = {os.path.realpath(path) for path in found if not re.search("vdso|/ld-", path)}
    return files, set(re.findall(r"(\S+) => not found", shown))


# Shrinking would link thousands of files.
@settings(max_examples=int(os.environ.get("TRTSTACK_TEST_LAYOUTS", 100)), phases=[Phase.generate])
@given(program=linking, libraries=libraries, search=search_path)
def test_doctor_picks_the_file_that_the_loader_picks(parts, program, libraries, search):
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        top = Path(folder).resolve()
        patch.chdir(top)
        started = lay_out(parts, top, program, libraries)
        search = ":".join(entry.format(top=top) for entry in search)

        process = follow(this_machine(search), Program(str(started)))

        files = {binary.path for _, binary in process.loaded[1:] if "/ld-" not in binary.path}
        missing = {load.name for load in process.loads if load.is_missing}
        theirs, not_found = by_the_loader(started, search)
        assert missing == not_found
        assert files == theirs


def test_the_cache_is_read_as_ldconfig_lists_it():
    listed = tool(shutil.which("ldconfig") or "/sbin/ldconfig", "-p")
    cache = read_cache(Disk(), CACHE)

    ours = {(name, path) for name, paths in cache.items() for path in paths}

    assert ours == set(re.findall(r"\t(\S+) \((?!.*hwcap).*\) => (.+)", listed))
    assert ours
