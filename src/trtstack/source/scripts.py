"""The generated text of a build. What is the same for every build is in `driver/`."""

import shlex
from collections.abc import Iterable, Mapping

from trtstack.files import MTIME
from trtstack.layers.plan import CROSS_TOP, LayerPlan
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target
from trtstack.tensorrt.install import Folders
from trtstack.tensorrt.providers import folders_of

_CACHE_TYPES = ("BOOL", "FILEPATH", "PATH", "STRING", "INTERNAL")


def work_folder(name: str) -> str:
    """Where a Linux build's inputs lie. Paths end up in binaries, so every builder uses this."""
    return f"/build/{name}"


def build_script(name: str, target: Target, lock: Lock) -> str:
    work, prefix = work_folder(name), target.system.path(name)
    return (
        "#!/bin/bash\n"
        '# Written by trtstack. Builds one CMake project for the SMs in GPU_ARCHS, as in "80 90".\n'
        f"{environment(name, work, target, lock)}"
        "umask 022\n"
        f"export HOME={work} LC_ALL=C TZ=UTC SOURCE_DATE_EPOCH={MTIME}\n"
        f"cd {work}\n"
        "cmake -P driver/build.cmake\n"
        f"chmod -R u=rwX,go=rX {prefix}\n"
    )


def environment(name: str, work: str, target: Target, lock: Lock) -> str:
    """The lines of bash that select the locked compilers and the stack's folders."""
    root = target.system.root
    tools = f"/{CROSS_TOP}" if LayerPlan(target, lock).is_cross else root
    return "".join(
        f"{line}\n"
        for line in (
            "set -eu",
            f"export TRTSTACK_ROOT={root} TRTSTACK_BUILD={name}",
            f"export TRTSTACK_TOOLS={tools}/env",
            f"export TRTSTACK_MACHINE={target.system.machine}",
            *(_array(kind, globs) for kind, globs in _search_globs(target).items()),
            f"source {work}/driver/environment.sh",
        )
    )


def tensorrt_folders(target: Target) -> Folders:
    """Where builds look for TensorRT. A folder that does not exist is passed over."""
    return folders_of(target) or Folders()


def _search_globs(target: Target) -> dict[str, list[str]]:
    """Where a project finds what the stack unpacked, as globs under <root>."""
    tensorrt, archives = tensorrt_folders(target), target.archives
    return {
        "prefixes": [tensorrt.prefix, "cudnn", *(archive.name for archive in archives)],
        "includes": [tensorrt.headers, "cudnn/include"]
        + [f"{archive.name}/{glob}" for archive in archives for glob in archive.include],
        "libraries": [tensorrt.libraries, "cudnn/lib"]
        + [f"{archive.name}/{glob}" for archive in archives for glob in archive.lib],
    }


def initial_cache(options: Mapping[str, str]) -> str:
    """A file for `cmake -C`, in which no character of a name or value means anything."""
    lines = ["# Written by trtstack, from the manifest."]
    for key, value in options.items():
        name, _, kind = key.rpartition(":")
        if kind not in _CACHE_TYPES:
            name, kind = key, "STRING"
        lines.append(f'set({_quoted(name)} {_quoted(value)} CACHE {kind} "" FORCE)')
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    escapes = {"\\": "\\\\", '"': '\\"', "$": "\\$", "@": "\\@", "\n": "\\n", "\r": "\\r"}
    return '"' + "".join(escapes.get(character, character) for character in text) + '"'


def _array(name: str, items: Iterable[str]) -> str:
    return f"{name}=({' '.join(map(shlex.quote, items))})"
