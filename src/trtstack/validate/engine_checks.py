"""The `engine-<name>` checks: each of the manifest's engines runs within its `max_error`."""

import hashlib
from pathlib import Path

from trtstack import versioned_json
from trtstack.engines import declared, onnx_file, ordering, plugins, preparing, record, reference
from trtstack.engines.fitting import runs_on, spell_gpus
from trtstack.engines.onnx_file import BadModel
from trtstack.engines.record import EngineRecord
from trtstack.engines.samples import can_feed
from trtstack.engines.trial import Comparison, Trial, spell_error
from trtstack.errors import BadInput
from trtstack.jobs.built_stack import BuiltStack
from trtstack.jobs.job import Job
from trtstack.jobs.results import Results, Verdict
from trtstack.manifest.engine_values import Tolerance
from trtstack.manifest.model import Engine
from trtstack.validate.model_checks import OUTPUT_TOLERANCE
from trtstack.validate.verdicts import PlannedCheck

DEFAULT_LIMIT = Tolerance(OUTPUT_TOLERANCE, relative=True)


def plan(job: Job) -> list[PlannedCheck]:
    entries = enumerate(job.built.target.engines)
    return [_plan(job, f"engine{number}", entry) for number, entry in entries]


def _plan(job: Job, key: str, entry: Engine) -> PlannedCheck:
    name, built = f"engine-{entry.name}", job.built

    def settle(verdict: Verdict) -> PlannedCheck:
        return PlannedCheck(name, lambda _: verdict)

    try:
        shipped, engine = _read_shipped(built, entry)
        order = ordering.order_entry(entry, built.target, built.lock, built.store)
        if not can_feed(file := onnx_file.describe(order.path)):
            return settle(("not_run", "no values can be made for its inputs' types"))
        trial = Trial(file, preparing.fit_shapes(order, file))
        libraries = plugins.list_libraries(built)
    except (BadModel, BadInput) as error:
        return settle(("failed", str(error)))
    trial.add_steps(
        job,
        key,
        stack_engine=declared.place_of(entry),
        job_engine=job.add_file(f"{key}.engine", engine),  # For a machine without the stack.
        stack_plugins=libraries,
    )
    return PlannedCheck(name, lambda results: _judge(trial, shipped, results))


def _read_shipped(built: BuiltStack, entry: Engine) -> tuple[EngineRecord, Path]:
    """The record in the stack, and a copy of the engine that it describes."""
    path = built.path(declared.place_of(entry))
    if not (built.files.is_file(path) and built.files.is_file(f"{path}.json")):
        raise BadModel(f"{path} or its record is missing")
    text = built.files.text(f"{path}.json").encode()
    found = versioned_json.parse(text, f"{path}.json", EngineRecord, record.FORMAT, "")
    with built.files.open(path) as content:
        data = content[:]
    if hashlib.sha256(data).hexdigest() != found.engine_sha256:
        raise BadModel(f"{path} is not the file that its record describes")
    blobs = built.store.blobs
    return found, (blobs.find(found.engine_sha256) or blobs.write_bytes(data)).path


def _judge(trial: Trial, shipped: EngineRecord, results: Results) -> Verdict:
    step, gpu = trial.first_step(results), results.gpu
    if step.status == "failed" and gpu and not runs_on(shipped, gpu.sm):
        return "not_run", f"it is for {spell_gpus(shipped)}, and this is {gpu.name} (SM {gpu.sm})"
    if step.status != "done":
        return step.status, step.detail
    try:
        found = trial.compare(results)
    except reference.NoReference as error:
        return "not_run", f"it runs, but was not compared: {error}"
    except BadModel as error:
        return "failed", str(error)
    limit = trial.spec.max_error or DEFAULT_LIMIT
    if excesses := found.list_excesses(limit):
        default = (
            [] if trial.spec.max_error else ["That is the default; the entry may set its own."]
        )
        return "failed", "\n".join(excesses + default)
    speed = f"{reference.latency(step)[0]:.2f} ms on {gpu.name if gpu else 'the GPU'}"
    return "passed", "; ".join(
        [_spell_finding(trial, found, limit), speed, *_list_omissions(trial, found)]
    )


def _spell_finding(trial: Trial, found: Comparison, limit: Tolerance) -> str:
    source = "the expected outputs" if found.given else "ONNX Runtime"
    count = len(trial.samples)
    data = (
        f"{count} run{'s' * (count > 1)} of its inputs" if count else "noise, for want of `inputs`"
    )
    error = spell_error(found.error, found.relative_error)
    return f"within {error} of {source} on {data}, and max_error is {limit}"


def _list_omissions(trial: Trial, found: Comparison) -> list[str]:
    gaps = [f"no sample fits profile {number}" for number in trial.untried]
    left_out = (name for name in trial.model.outputs if name not in found.gaps)
    return gaps + [f"the output {name} was not compared" for name in left_out]
