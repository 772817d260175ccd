"""Turns declared flags into an invoke task that imports its command, runs it and reports errors."""

import atexit
import dataclasses
import errno
import gc
import inspect
import os
import pkgutil
import sys
from typing import Any

from invoke.context import Context
from invoke.parser.argument import Argument
from invoke.tasks import Task

from trtstack.cli import output
from trtstack.errors import BadInput, Failed, TrtstackError

_INTERRUPTED = 130


class _Task(Task[Any]):
    def get_arguments(self, ignore_unknown_help: bool | None = None) -> list[Argument]:
        """List the flags and keep their help, which invoke uses up as it reads it."""
        kept = dict(self.help)
        arguments = super().get_arguments(ignore_unknown_help)
        self.help = kept
        return arguments


def make_task(flags: type[Any], command: str) -> Task[Any]:
    """Make the task for a dataclass of flags. `command` is the MODULE:FUNCTION that takes them."""

    def body(context: Context, *args: Any, **kwargs: Any) -> None:
        if status := _dispatch(command, flags(*args, **kwargs), context.config.run.dry):
            sys.exit(status)

    helps = {f.name: f.metadata["help"] for f in dataclasses.fields(flags) if f.metadata}
    repeated = [f.name for f in dataclasses.fields(flags) if "repeated" in f.metadata]
    parameters = [p for p in inspect.signature(flags).parameters.values() if p.name in helps]
    first = inspect.Parameter("context", inspect.Parameter.POSITIONAL_ONLY)
    body.__signature__ = inspect.Signature([first, *parameters])  # type: ignore[attr-defined]
    body.__name__, body.__doc__ = flags.__name__.lower(), flags.__doc__
    return _Task(body, help=helps, iterable=repeated, auto_shortflags=False)


def _dispatch(command: str, flags: Any, dry: bool) -> int | None:
    """Import and run a command. Returns its exit status, where None means 0."""
    _start_quickly()
    try:
        if dry:
            # invoke takes --dry for itself; a task that ignored it would really act.
            if not hasattr(flags, "dry"):
                raise BadInput("this task has no dry run", "Leave out --dry.")
            flags = dataclasses.replace(flags, dry=True)
        with output.showing_progress():
            status: int | None = pkgutil.resolve_name(command)(flags)
            return status
    except KeyboardInterrupt:
        output.note("Interrupted.")
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would complain again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Failed.exit_status
    except (TrtstackError, OSError) as error:
        known = error if isinstance(error, TrtstackError) else _explain(error)
        report_error(known, as_json=getattr(flags, "json", False))
        return known.exit_status


def _start_quickly() -> None:
    """Put off garbage collection: imports make no garbage, and scans are a third of `check`."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def report_error(error: TrtstackError, as_json: bool) -> None:
    output.note(f"error: {error.message}" + (f"\nfix: {error.fix}" if error.fix else ""))
    if as_json:
        output.print_json({"error": {"message": error.message, "fix": error.fix}})


def _explain(error: OSError) -> TrtstackError:
    message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Failed(message, "Free some space (`trtstack gc`), or move TRTSTACK_HOME.")
    return Failed(message, "Check that the path exists and that you may use it.")
