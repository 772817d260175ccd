"""Explains the error that ends a task, and prints it with no secret."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from trtstack.cli import output
from trtstack.errors import BadInput, Failed, TrtstackError

_OUTPUT_FLAGS = ("out", "oci", "job_out", "junit")


def report(error: TrtstackError, as_json: bool) -> dict[str, object]:
    """Print the error, and return it as JSON has it."""
    message, fix = map(output.hide_secrets, (error.message, error.fix))
    output.note(f"error: {message}" + (f"\nfix: {fix}" if fix else ""))
    document: dict[str, object] = {"error": {"message": message, "fix": fix}}
    if as_json:
        output.print_json(document)
    return document


def explain(error: Exception, flags: object) -> TrtstackError | None:
    """Give an error its cause and its fix. None means that it is a fault of ours."""
    if isinstance(error, TrtstackError):
        return error
    # pathlib and platformdirs have no class for this.
    if isinstance(error, RuntimeError) and "home directory" in str(error):
        fix = "Set HOME to a folder, and write out any path that starts with ~NAME."
        return BadInput("the home folder is not known", fix)
    if not isinstance(error, OSError):
        return None
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return _explain_full_disk(error, flags)
    message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    return Failed(message, "Check that the path exists and that you may use it.")


def _explain_full_disk(error: OSError, flags: object) -> TrtstackError:
    """Name the place that is full. `gc` helps only if that is on the store's disk."""
    from trtstack.store.disk import default_root  # noqa: PLC0415 (platformdirs)

    try:
        print(end="", flush=True)
    except OSError:
        output.discard_results()
        return Failed(f"standard output: {error.strerror}", "Send it to a disk that has room.")
    store = default_root()
    if isinstance(named := error.filename2 or error.filename, str | Path):  # A copy has two.
        place = Path(named)
    else:  # A write to an open file names none.
        places = [Path(text) for name in _OUTPUT_FLAGS if (text := getattr(flags, name, None))]
        places += [store, Path.cwd()]
        with suppress(FileNotFoundError):  # No temporary folder takes a file.
            places.append(Path(tempfile.gettempdir()))
        place = min(places, key=lambda one: shutil.disk_usage(_nearest_existing(one)).free)
    message = f"{place}: {error.strerror}"
    if _nearest_existing(place).stat().st_dev == _nearest_existing(store).stat().st_dev:
        return Failed(message, "Free some space (`trtstack gc`), or move TRTSTACK_HOME.")
    return Failed(message, "Free some space on that disk, or write to another.")


def _nearest_existing(path: Path) -> Path:
    path = path.expanduser().absolute()
    return next(filter(os.path.exists, (path, *path.parents)))
