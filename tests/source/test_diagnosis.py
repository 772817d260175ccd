import pytest

from trtstack.source.diagnosis import first_error, known_fix, read_progress

STOP = ["CMake Error at /build/a/driver/configure.cmake:12 (message):", "  The test step failed."]


def test_the_first_compiler_error_is_shown_without_the_command_or_later_errors():
    log = [
        "-- Looking for error: handling - found",
        "[1/3] Building CUDA object a.cu.o",
        "FAILED: [code=1] a.cu.o",
        "nvcc -Werror -c a.cu",
        'a.cu(1): error: identifier "x" is undefined',
        "  x = 1;",
        "[2/3] Building CXX object b.cpp.o",
        "b.cpp:1:1: error: later",
        *STOP,
    ]
    assert first_error(log) == 'a.cu(1): error: identifier "x" is undefined\n  x = 1;'


def test_a_failure_with_no_known_form_shows_what_came_before_the_end():
    assert first_error(["[1/1] Generating", "it broke", *STOP]) == "[1/1] Generating\nit broke"
    assert first_error(["bash: cmake: command not found"]) == "bash: cmake: command not found"


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("nvcc fatal   : Unsupported gpu architecture 'compute_61'", "cannot compile for that SM"),
        ("a.cpp:1:10: fatal error: NvInfer.h: No such file or directory", "release has it"),
        ("error: downloading 'http://127.0.0.1/a.zip' failed", "no network"),
        ("g++: fatal error: Killed signal terminated program cc1plus", "out of memory"),
        ("No tests were found!!!", "add_test"),
    ],
)
def test_known_causes_get_their_fix(line, fix):
    error = first_error(["[1/1] Building", line, "ninja: build stopped: subcommand failed."])
    assert error == line
    assert fix in known_fix(error)


def test_an_ordinary_error_gets_no_guess():
    assert known_fix("a.cpp:1:1: error: expected ';'") is None


def test_progress_is_read_from_ninjas_lines():
    assert read_progress("[12/340] Building CUDA object") == (12, 340)
    assert read_progress("-- [12/340]") is None
