"""`validate`."""

from pathlib import Path

from invoke.context import Context

from trtstack.cli.command import command


@command(
    {
        "prefix": "Check this folder from `export`, in place of the image.",
        "require_gpu": "Count a check that could not run as failed.",
        "junit": "Also write the report to this file, as JUnit XML.",
        "job_out": "Write the checks, with their runner, to this folder, for a GPU elsewhere.",
        "results": "Judge the results folder that such a job wrote.",
    }
)
def validate(
    _: Context,
    stack: str | None = None,
    target: str | None = None,
    gpu_archs: str | None = None,
    base: str | None = None,
    prefix: str | None = None,
    require_gpu: bool = False,
    junit: str | None = None,
    job_out: str | None = None,
    results: str | None = None,
    json: bool = False,
) -> int:
    """Run the checks on a stack's image, which is built first if need be, or on an export."""
    from trtstack import pipeline
    from trtstack.cli import subject, verdict
    from trtstack.cli.selection import one_target
    from trtstack.cli.site import open_store
    from trtstack.files import write_file
    from trtstack.jobs.subject import ImageSubject
    from trtstack.validate import report
    from trtstack.validate.suite import Suite

    job_folder, results_folder = subject.job_folders(job_out, results)
    chosen, one = one_target(stack, target, gpu_archs, base)
    with open_store(chosen) as store:
        checked, plan = subject.choose(chosen, one, store, prefix)
        suite = Suite(checked)
        if job_folder:
            suite.job.write(job_folder)
            subject.show_job(one, job_folder, json)
            return 0
        image = checked.image if isinstance(checked, ImageSubject) else None
        name = str(Path(prefix).expanduser().resolve()) if prefix else plan.tag
        folder = plan.folder if image else plan.folder / "prefix"
        checks = suite.run(folder, require_gpu, results_folder)
        if image:
            pipeline.judge(pipeline.Built(plan, image), checks, store)
        else:
            report.write(folder, chosen.name, one.name, name, None, checks)
    if junit:
        write_file(Path(junit).expanduser(), (folder / report.JUNIT_FILE).read_bytes())
    return verdict.show(one, name, image, checks, json)
