"""The driver's decisions, in real CMake and with no compiler."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from support.sources import write_files
from trtstack import process
from trtstack.layers.tar import write_folder
from trtstack.source.inputs import driver_entries
from trtstack.source.plan import initial_cache

pytestmark = pytest.mark.slow

NO_COMPILER = "cmake_minimum_required(VERSION 3.19)\n{}\nproject(TensorRT NONE)\n{}\n"
OSS = {"TRTSTACK_OSS": "ON"}


@pytest.fixture(scope="module")
def tools(conda_prefix):
    return [conda_prefix(name) / "bin" for name in ("cmake", "ninja")]


@pytest.fixture
def drive(tools, tmp_path):
    """Runs a step of the driver on a project, which is given as the text around project()."""
    write_files(tmp_path, {"root/tensorrt/lib/libnvinfer.so": "", "work/source/note": ""})

    def run(script, before="", after="", options=None, sms="90 80"):
        work = tmp_path / "work"
        write_folder(driver_entries(), work)
        (work / "options.cmake").write_text(initial_cache(options or {}))
        (work / "source/CMakeLists.txt").write_text(NO_COMPILER.format(before, after))
        env = {"PATH": f"{tools[0]}:{tools[1]}:/bin", "GPU_ARCHS": sms}
        env |= {"TRTSTACK_ROOT": str(tmp_path / "root"), "TRTSTACK_BUILD": "mine"}
        argv = [tools[0] / "cmake", "-P", work / "driver" / script]
        done = process.run(argv, env=env, inherit_env=False, check=False)
        return done.status, " ".join(done.output.split())

    return run


LOOP = """
if(DEFINED GPU_ARCHS)
  foreach(SM IN LISTS GPU_ARCHS)
    list(APPEND CMAKE_CUDA_ARCHITECTURES {})
  endforeach()
else()
  list(APPEND CMAKE_CUDA_ARCHITECTURES 75)
endif()
"""
TAGS = {
    "up to 10.8": "set(CMAKE_CUDA_ARCHITECTURES ${GPU_ARCHS})",
    "10.9 to 10.11": LOOP.format("SM"),
    "10.12 to 10.16": LOOP.format('"${SM}"'),
    "11": "",
}


@pytest.mark.parametrize("tag", TAGS)
def test_every_kind_of_tag_gets_exactly_the_chosen_sms_with_the_newest_last(drive, tag):
    show = 'message("SMs: ${CMAKE_CUDA_ARCHITECTURES}.")'
    status, said = drive("configure.cmake", TAGS[tag], show, OSS, sms="120;80, 90")
    assert (status, "SMs: 80;90;120." in said) == (0, True), said


def test_a_build_argument_that_is_no_sm_is_refused(drive):
    status, said = drive("configure.cmake", sms="80 ampere")
    assert status == 1
    assert "GPU_ARCHS holds ampere" in said


def test_a_missing_libnvinfer_stops_oss_before_it_is_configured(drive, tmp_path):
    (tmp_path / "root/tensorrt/lib/libnvinfer.so").unlink()
    status, said = drive("configure.cmake", "message(reached)", options=OSS)
    assert status == 1
    assert "has no libnvinfer.so" in said
    assert "reached" not in said


def test_a_download_that_the_lock_lacks_is_named(drive):
    wants = "include(ExternalProject)\nExternalProject_Add(p URL http://127.0.0.1:9/p-2.tar.gz)"
    status, said = drive("configure.cmake", after=wants, options=OSS)
    assert status == 1
    assert "p-2.tar.gz, which the lock does not hold" in said


INSTALL = "install(FILES note DESTINATION share)\nenable_testing()\n"
PASSES = "add_test(NAME good COMMAND true)\n"
SKIPS = "add_test(NAME gpu COMMAND false)\nset_property(TEST gpu PROPERTY SKIP_RETURN_CODE 1)\n"


@pytest.mark.parametrize(
    ("tests", "asked", "result", "skipped"),
    [
        (PASSES, "OFF", None, []),
        (PASSES, "ON", "passed", []),
        (PASSES + SKIPS, "ON", "passed", ["gpu"]),
        (SKIPS, "ON", "not_run", ["gpu"]),
    ],
)
def test_the_record_tells_what_ctest_did(drive, tmp_path, tests, asked, result, skipped):
    status, said = drive("build.cmake", after=INSTALL + tests, options={"TRTSTACK_TEST": asked})
    assert status == 0, said
    record = json.loads((tmp_path / "root/mine/trtstack-build.json").read_text())
    assert record == {"format": 1, "files": {}, "ctest": result, "skipped": skipped}


@pytest.mark.parametrize(
    ("project", "message"),
    [
        (INSTALL + "add_test(NAME bad COMMAND false)", "1 - bad (Failed)"),
        (INSTALL, "No tests were found"),
        ("enable_testing()\n" + PASSES, "builds no shared library or program"),
        (INSTALL + PASSES + "install(FILES note DESTINATION ../env)", "which is outside"),
    ],
)
def test_a_build_fails_and_says_why(drive, tmp_path, project, message):
    status, said = drive("build.cmake", after=project, options={"TRTSTACK_TEST": "ON"})
    assert status == 1
    assert message in said
    assert not (tmp_path / "root/mine/trtstack-build.json").exists()


@settings(max_examples=25)
@given(st.text(st.sampled_from(list("a \"'\\$@{}[]()=;#%`\n\t模")), max_size=30))
def test_an_options_value_stays_text(tools, tmp_path_factory, value):
    folder = tmp_path_factory.mktemp("option")
    script = initial_cache({"A:STRING": value}) + 'file(WRITE out "${A}")\n'
    (folder / "script.cmake").write_text(script, encoding="utf-8")
    process.run([tools[0] / "cmake", "-P", "script.cmake"], cwd=folder)
    assert (folder / "out").read_text(encoding="utf-8") == value
