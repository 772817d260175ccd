"""Steps that only start a program of the stack, and so need no Python in it."""

from __future__ import annotations

from typing import Sequence

from .context import Context, Document, NotRun, Stop, blames_driver, error_lines, last_lines

_DLL_NOT_FOUND = (0xC0000135, 53)  # The second is what Wine makes of the first.


def run_sample(context: Context, argv: Sequence[str]) -> str:
    """Run one of NVIDIA's sample programs, of which trtexec is one, and return what it printed."""
    status, output = context.launch(argv, context.seen_results_folder)
    if status == 0 and "&&&& PASSED" in output:
        return output
    if blames_driver(output) or (context.windows and status in _DLL_NOT_FOUND):
        context.need_gpu()
    name = argv[0].replace("\\", "/").rpartition("/")[2]
    ending = f"exited with status {status}" if status else 'did not print "&&&& PASSED"'
    raise Stop("\n".join([f"{name} {ending}", *(error_lines(output) or [last_lines(output)])]))


def sample(context: Context, step: Document) -> Document:
    if step["data"] is None:
        raise NotRun("this TensorRT's archive has no data for the sample")
    data = context.in_stack(step["data"])
    run_sample(context, [context.program(step["program"]), f"--datadir={data}"])
    return {}


def command(context: Context, step: Document) -> Document:
    """A user's own check: an argument list, or a script of the job for the platform's shell."""
    context.need_stack()
    shell = ["cmd.exe", "/d", "/c", "call"] if context.windows else ["/bin/sh", "-e"]
    status, output = context.launch(
        step.get("argv") or [*shell, context.in_job(step["script"])], None
    )
    if status:
        raise Stop(f"exited with status {status}\n{last_lines(output)}".strip())
    return {"detail": last_lines(output).rpartition("\n")[2]}
