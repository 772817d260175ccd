"""Where manifests are: in a workspace's `stacks/`, or shipped with the package."""

from pathlib import Path

from trtstack.errors import BadInput

SUFFIXES = (".yaml", ".yml")


def shipped_root() -> Path:
    """The folder that holds the shipped `stacks/`, `lockfiles/` and `examples/`."""
    package = Path(__file__).resolve().parents[1]
    packed = package / "shipped"
    return packed if packed.is_dir() else package.parents[1]


def workspace_of(manifest: Path) -> Path:
    folder = manifest.parent
    return folder.parent if folder.name.lower() == "stacks" else folder


def manifests_in(root: Path) -> list[Path]:
    """The manifests in `root`'s `stacks/`, by name."""
    found = (
        path
        for path in (root / "stacks").glob("*")
        if path.suffix.lower() in SUFFIXES and path.name[0] not in ".~#" and path.is_file()
    )
    return sorted(found, key=lambda path: path.stem)


def find_manifest(name: str, root: Path) -> Path | None:
    """The manifest of that name in `root`'s `stacks/`."""
    found = [path for path in manifests_in(root) if name in (path.stem, path.name)]
    if len(found) > 1:
        raise BadInput(f"{found[0]} and {found[1]} have one name", "Remove or rename one.")
    return found[0] if found else None
