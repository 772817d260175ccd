"""`build`."""

import re
from pathlib import Path

from trtstack import pipeline
from trtstack.cli import output, tasks
from trtstack.cli.commands.images import check_results
from trtstack.cli.selection import one_target, open_store
from trtstack.errors import BadInput


def run(flags: tasks.Build) -> int:
    if flags.builder not in ("default", "dockerfile"):
        raise BadInput(f"there is no builder {flags.builder!r}", "Use `default` or `dockerfile`.")
    if flags.builder == "dockerfile" and (flags.oci or flags.expect):
        raise BadInput(
            "--oci and --expect need the default builder", "Leave out `--builder dockerfile`."
        )
    if flags.no_validate and flags.require_gpu:
        raise BadInput("--require-gpu needs the checks that --no-validate skips", "Drop one.")
    options = pipeline.Options(
        locked=flags.locked,
        by_dockerfile=flags.builder == "dockerfile",
        oci=Path(flags.oci).expanduser() if flags.oci else None,
        expect=None if flags.expect is None else _read_digest(flags.expect),
        validate=not flags.no_validate,
        require_gpu=flags.require_gpu,
    )
    stack, target = one_target(flags)
    if target.system.built_by_docker and (flags.oci or flags.offline or flags.expect):
        raise BadInput(
            "--oci, --offline and --expect do not apply to Windows images, which Docker builds",
            "Leave them out, or use `context` or `export`.",
        )
    with open_store(stack, flags.offline) as store:
        plan, image, checks = pipeline.build(stack, target, store, options)
    status = check_results.show(target, plan.tag, image, checks, flags.json, with_layers=True)
    if flags.no_validate:
        output.note("warning: the image was not validated")
    return status


def _read_digest(text: str) -> str:
    if not (found := re.fullmatch(r"(?:sha256:)?([0-9a-f]{64})", text.strip().lower())):
        raise BadInput(f"--expect {text!r} is not a digest", "Give the `digest` of a build.")
    return f"sha256:{found[1]}"
