"""Microsoft's C++ runtime, linked in (/MT) on one side and shared (/MD) on the other."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from trtstack.checks import Severity
from trtstack.doctor.binaries.model import Binary
from trtstack.doctor.finding import Finding, list_first
from trtstack.doctor.libraries.names import parse_name
from trtstack.doctor.loaders.model import Process
from trtstack.doctor.machine import Machine

_SHARED = re.compile(r"(vcruntime|msvcp|msvcr)\d+\w*\.dll|ucrtbased?\.dll|api-ms-win-crt-.*")
_DEBUG = re.compile(r"(vcruntime|msvcp|msvcr)\d+(_\d)?d\.dll|ucrtbased\.dll")
_DIRECTIVE = rb'(?i)RuntimeLibrary=M[TD]d?_|/DEFAULTLIB:"?(?:LIBCMT|MSVCRT)D?\b'
_FLAGS = {"libcmt": "/MT", "libcmtd": "/MTd", "msvcrt": "/MD", "msvcrtd": "/MDd"}
_FIX = "Build both with the same flag (in CMake, CMAKE_MSVC_RUNTIME_LIBRARY)."


def _flag(binary: Binary) -> str:
    names = [need.name.lower() for need in binary.needs]
    if any(_DEBUG.fullmatch(name) for name in names):
        return "/MDd"
    return "/MD" if any(_SHARED.fullmatch(name) for name in names) else "/MT"


def check(machine: Machine, process: Process) -> Iterator[Finding]:
    for load, binary in process.loaded:
        for need, to in load.links if binary.format == "pe" else ():
            # NVIDIA's DLLs are /MT, and by design pass no object of the runtime.
            if not to.binary or parse_name(to.name).family or _SHARED.fullmatch(to.name.lower()):
                continue
            ours, theirs = _flag(binary), _flag(to.binary)
            crossing = sorted(symbol for symbol in need.symbols if "@std@@" in symbol)
            asked = process.program.named and not load.parent and not process.program.package
            if ours == theirs or not (crossing or (asked and need.symbols)):
                continue
            message = (
                f"{load.path} is built with {ours} and {to.path} with {theirs}, so each has its "
                "own C++ runtime. Memory, files and std objects must not pass between them"
            )
            message += (
                f", and these do pass std objects: {list_first(crossing, 2)}." if crossing else "."
            )
            severity: Severity = "error" if crossing and "/MDd" in (ours, theirs) else "warning"
            yield Finding(severity, to.name, load.path, message, _FIX)


def static_flag(machine: Machine, path: str) -> str | None:
    """The flag that a .lib or .obj file tells the linker it was compiled with."""
    if not path.lower().endswith((".lib", ".obj")):
        return None
    for text in machine.files.scan(path, _DIRECTIVE):
        word = re.split(r'[=:"]', text.rstrip("_"))[-1]
        return _FLAGS.get(word.lower(), f"/{word}")
    return None


def check_static(machine: Machine, paths: Sequence[str]) -> Iterator[Finding]:
    flags = {flag: path for path in paths if (flag := static_flag(machine, path))}
    if len(flags) > 1:
        (ours, first), (theirs, second), *_ = flags.items()
        message = (
            f"{first} is compiled with {ours} and {second} with {theirs}. The linker refuses the "
            "mix (LNK2038)."
        )
        yield Finding("error", posixpath.basename(second), first, message, _FIX)
