"""Steps that only start a program of the stack, and so need no Python in it."""

from __future__ import annotations

from typing import Sequence

from .job import Document, RunningJob, Stop, blames_driver, error_lines, last_lines

_DLL_NOT_FOUND = (0xC0000135, 53)  # The second is what Wine makes of the first.


def run_sample(job: RunningJob, argv: Sequence[str]) -> str:
    """Run one of NVIDIA's sample programs, of which trtexec is one, and return what it printed."""
    status, output = job.launch(argv, job.seen_results_folder)
    if status == 0 and "&&&& PASSED" in output:
        return output
    if blames_driver(output) or (job.windows and status in _DLL_NOT_FOUND):
        job.need_gpu()
    name = argv[0].replace("\\", "/").rpartition("/")[2]
    ending = f"exited with status {status}" if status else 'did not print "&&&& PASSED"'
    raise Stop("\n".join([f"{name} {ending}", *(error_lines(output) or [last_lines(output)])]))


def sample(job: RunningJob, step: Document) -> Document:
    data = job.in_stack(step["data"]) if "data" in step else job.in_job(step["job_data"])
    run_sample(job, [job.program(step["program"]), f"--datadir={data}"])
    return {}


def command(job: RunningJob, step: Document) -> Document:
    """Run a user's own check: an argument list, or a script for the platform's shell."""
    job.need_stack()
    shell = ["cmd.exe", "/d", "/c", "call"] if job.windows else ["/bin/sh", "-e"]
    status, output = job.launch(step.get("argv") or [*shell, job.in_job(step["script"])], None)
    if status:
        raise Stop(f"exited with status {status}\n{last_lines(output)}".strip())
    return {"detail": last_lines(output).rpartition("\n")[2]}
