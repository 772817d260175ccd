"""The plugin libraries that a stack's source builds made."""

import hashlib

from trtstack.errors import BadInput
from trtstack.jobs.built_stack import NOT_BUILT, BuiltStack


def list_libraries(built: BuiltStack) -> list[str]:
    """Those that a step has to load, under <root>. TensorRT loads TensorRT-OSS's by itself."""
    for build in built.build_outputs:
        if build.creators and build.record is None:
            raise BadInput(f"{build.name}: {NOT_BUILT}", "Build it, or take it out of `builds`.")
    return [path for build in built.build_outputs if build.creators for path in build.libraries]


def hash_libraries(built: BuiltStack) -> dict[str, str]:
    """The sha256 of each that registers plugins, by its file's name."""
    hashes = {}
    for build in built.build_outputs:
        for library in build.libraries if build.registers else ():
            with built.files.open(built.path(library)) as content:
                hashes[library.rpartition("/")[2]] = hashlib.sha256(content[:]).hexdigest()
    return hashes
