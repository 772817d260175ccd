"""`validate`."""

from pathlib import Path

from trtstack import pipeline
from trtstack.cli import every_target, tasks
from trtstack.cli.commands.images import job_flags, junit_flag
from trtstack.cli.commands.images.build import show_checks
from trtstack.cli.selection import one_target, open_store
from trtstack.image import page
from trtstack.jobs.built_stack import ImageStack
from trtstack.validate import report
from trtstack.validate.checked import describe
from trtstack.validate.suite import Suite


def run(flags: tasks.Validate) -> int:
    return every_target.run(flags, _validate)


def _validate(flags: tasks.Validate) -> tuple[int, every_target.Document]:
    job_folder, results_folder = job_flags.job_folders(flags.job_out, flags.results)
    junit = junit_flag.usable_path(flags.junit)
    stack, target = one_target(flags)
    with open_store(stack) as store:
        built, plan = job_flags.choose_built(stack, target, store, flags.prefix)
        if job_folder:
            Suite(built).job.write(job_folder)
            return 0, job_flags.show_job(target, job_folder, flags.json)
        if isinstance(built, ImageStack):
            image, name = built.image, plan.tag
            checks = pipeline.judge(plan, image, store, flags.require_gpu, results_folder)
            pipeline.publish_unless_failed(plan, image, checks, store)
        else:
            image, name = None, str(Path(flags.prefix or "").expanduser().resolve())
            folder, checked = plan.folder / "prefix", describe(target, store)
            checks = Suite(built).run(folder, flags.require_gpu, results_folder)
            about = {"stack": stack.name, "target": target.name, "image": name, "digest": None}
            written = report.Report.model_validate(about | {"checks": checks, "checked": checked})
            report.write(folder, written)
            page.write_for_export(folder, plan, name, checks)
    if junit:
        junit_flag.write(junit, report.junit(f"{stack.name}.{target.name}", checks))
    return show_checks(target, name, image, checks, flags.json)
