"""Finds and hashes the files of an engine's `inputs`, without reading their arrays."""

from pathlib import Path

from trtstack.errors import BadInput
from trtstack.files import input_key
from trtstack.lock.local_files import file_hash


def find_files(folder: Path, suffix: str) -> dict[str, Path]:
    """Each such file in or under `folder`, by its path from there. Hidden ones are left out."""
    paths = (path for path in folder.rglob("*") if path.suffix.lower() == suffix)
    named = {path.relative_to(folder).as_posix(): path for path in paths if not path.is_dir()}
    return {name: named[name] for name in sorted(named) if "/." not in f"/{name}"}


def list_files(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    if found := [*find_files(place, ".npz").values()]:
        return found
    problem = "hold no .npz file" if place.is_dir() else "do not exist"
    raise BadInput(f"the inputs {place} {problem}", "Name an .npz file, or a folder of them.")


def hash_inputs(place: Path) -> str:
    return input_key([*map(file_hash, list_files(place))])
