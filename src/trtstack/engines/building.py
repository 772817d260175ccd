"""From a folder of models to a folder of engines, here or by way of a job for another machine."""

import hashlib
import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import JsonValue

from trtstack.doctor.hardware import Gpu
from trtstack.engines import measuring, precision
from trtstack.engines.measuring import Row
from trtstack.engines.options import Options, Shapes, shapes_for
from trtstack.engines.record import EngineRecord, read_record, write_record
from trtstack.errors import BadInput, Failed
from trtstack.files import atomic_file, input_key, sha256_file
from trtstack.jobs import onnx_file, releases
from trtstack.jobs.execution import executed
from trtstack.jobs.job import Job
from trtstack.jobs.onnx_file import BadModel, Batches, OnnxFile, Profile
from trtstack.jobs.results import RUN_AGAIN, Results, read_results
from trtstack.jobs.subject import Subject
from trtstack.validate import build_checks, versions

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Order:
    """One model, with the options as they apply to it."""

    name: str
    path: Path
    model: OnnxFile
    sha256: str
    profiles: dict[str, Profile]
    keep_fp32: list[str]


@dataclass(frozen=True)
class _Queued:
    order: _Order
    key: str
    batches: Batches | None


def find_models(folder: Path) -> dict[str, Path]:
    """Each ONNX file in or under `folder`, by its path from there. Hidden ones are left out."""
    if not folder.is_dir():
        raise BadInput(f"--models {folder} is not a folder", "Name the folder with the ONNX files.")
    paths = (path for path in folder.rglob("*.[oO][nN][nN][xX]") if not path.is_dir())
    named = {path.relative_to(folder).as_posix(): path for path in paths}
    if found := {name: named[name] for name in sorted(named) if "/." not in f"/{name}"}:
        return found
    raise BadInput(f"{folder} holds no .onnx file", "Name the folder with the ONNX files.")


class Engines:
    def __init__(
        self, subject: Subject, models: dict[str, Path], options: Options, scratch: Path
    ) -> None:
        self._subject, self._options, self._scratch = subject, options, scratch
        self._stack_plugins = build_checks.plugin_libraries(subject)
        self._plugin_hashes = self._hash_plugins()
        self._used: set[Shapes | str] = set()
        self._orders = [self._order(name, path) for name, path in models.items()]
        self._require_all_used()

    def build_here(self, out: Path) -> Iterator[Row]:
        """One job for each model, so that an interruption loses only the engine under way."""
        with executed(self._new_job(), "looking for a GPU") as probe:
            self._require_locked_tensorrt(probe)
        for index, order in enumerate(self._orders):
            row = order if isinstance(order, Row) else self._unchanged(order, probe.gpu, out)
            job = Job(self._subject)
            queued = row or self._queue(job, index, order)
            if isinstance(queued, Row):
                yield queued
                continue
            with executed(job, queued.order.name) as results:
                yield self._collect(queued, results, out)

    def write_job(self, folder: Path) -> list[Row]:
        """Returns the models that cannot be in it."""
        job, queued = self._whole_job()
        job.write(folder)
        return [row for row in queued if isinstance(row, Row)]

    def collect_job(self, folder: Path, out: Path) -> list[Row]:
        job, queued = self._whole_job()
        results = read_results(folder, job)
        self._require_locked_tensorrt(results)
        return [one if isinstance(one, Row) else self._collect(one, results, out) for one in queued]

    def _new_job(self) -> Job:
        job = Job(self._subject)
        versions.plan(job)
        return job

    def _whole_job(self) -> tuple[Job, Sequence[_Queued | Row]]:
        job = self._new_job()
        return job, [self._queue(job, index, order) for index, order in enumerate(self._orders)]

    def _require_locked_tensorrt(self, results: Results) -> None:
        if problem := versions.other_tensorrt(results, self._subject.lock):
            raise Failed(problem, "Run it in the stack's image or export, and `validate` that.")

    def _hash_plugins(self) -> dict[str, str]:
        subject = self._subject
        hashes = {path.name: sha256_file(path) for path in self._options.plugins}
        for build in build_checks.source_builds(subject):
            for library in build.libraries if build.registers else ():
                with subject.files.open(subject.path(library)) as content:
                    hashes[library.rpartition("/")[2]] = hashlib.sha256(content[:]).hexdigest()
        return hashes

    def _order(self, name: str, path: Path) -> _Order | Row:
        options = self._options
        try:
            model = onnx_file.describe(path)
            inputs = {tensor.name for tensor in model.inputs if tensor.dynamic}
            self._used |= {
                s for s in options.shapes if s.input in inputs and s.model in (None, name)
            }
            kept = {}
            if options.keep_fp32:
                graph = onnx_file.load(path).graph
                kept = {glob: precision.matching_nodes(graph, glob) for glob in options.keep_fp32}
                self._used |= {glob for glob, nodes in kept.items() if nodes}
            shapes = shapes_for(name, model, options.shapes)
        except BadModel as error:
            return Row(name, "failed", str(error))
        digest, *weights = map(sha256_file, [path, *(file for _, file in model.weights)])
        digest = input_key(digest, weights) if weights else digest
        profiles = {tensor: chosen.profile for tensor, chosen in shapes.items()}
        return _Order(name, path, model, digest, profiles, sorted(set().union(*kept.values())))

    def _require_all_used(self) -> None:
        for shapes in self._options.shapes:
            if shapes not in self._used:
                owner = f"{shapes.model} has no" if shapes.model else "no model has a"
                log.warning("--shapes: %s dynamic input named %s", owner, shapes.input)
        if unused := [glob for glob in self._options.keep_fp32 if glob not in self._used]:
            raise BadInput(
                f"--keep-fp32: no model has a node named {unused[0]}",
                f"Give a node's name, a glob such as '/model.24/*', or {precision.DECODE}.",
            )

    def _record(self, order: _Order, gpu: Gpu | None) -> EngineRecord:
        """What an engine of this order is built from, with and for."""
        target, options = self._subject.target, self._options
        shapes: JsonValue = {
            name: ["x".join(map(str, shape)) for shape in profile]
            for name, profile in order.profiles.items()
        }
        return EngineRecord(
            model=order.path.name,
            model_sha256=order.sha256,
            engine_sha256="",
            options={
                "precision": options.precision,
                "keep_fp32": [*order.keep_fp32],
                "shapes": shapes,
                "workspace": options.workspace,
            },
            tensorrt=self._subject.lock.versions["tensorrt"],
            flavor=target.tensorrt.flavor if target.tensorrt else "full",
            platform=target.platform,
            gpu=gpu,
            plugins=self._plugin_hashes,
        )

    def _unchanged(self, order: _Order, gpu: Gpu | None, out: Path) -> Row | None:
        engine = _engine_path(out, order)
        try:
            old = read_record(engine)
        except BadInput as error:
            log.warning("%s; building its engine again", error.message)
            return None
        if old is None or not engine.is_file():
            return None
        now = {"engine_sha256": sha256_file(engine), "results": old.results}
        if old != self._record(order, gpu).model_copy(update=now):
            return None
        return Row.recalled(order.name, engine, old.results)

    def _queue(self, job: Job, index: int, order: _Order | Row) -> _Queued | Row:
        if isinstance(order, Row):
            return order
        key, options = f"model{index}", self._options
        try:
            model = self._in_precision(order, self._scratch / f"{key}.onnx")
        except BadModel as error:
            return Row(order.name, "failed", str(error))
        plugins = {
            "stack_plugins": self._stack_plugins,
            "plugins": [job.add_file(f"plugins/{path.name}", path) for path in options.plugins],
        }
        onnx_file.add_build(
            job, key, model, order.profiles, options.workspace, order.keep_fp32, **plugins
        )
        batches = measuring.sample_inputs(model, order.profiles)
        if batches is not None:
            onnx_file.add_infer(job, key, model, batches, **plugins)
        return _Queued(order, key, batches)

    def _in_precision(self, order: _Order, converted: Path) -> OnnxFile:
        wanted, subject = self._options.precision, self._subject
        if wanted == "fp16" and not releases.is_strongly_typed(subject.target, subject.lock):
            return replace(order.model, half=True)
        if wanted == "fp16" or (wanted == "fp32" and order.model.half):
            precision.convert(order.path, converted, wanted == "fp16", order.keep_fp32)
            model = onnx_file.describe(converted)
            return replace(model, half=model.half or wanted == "fp16")
        return order.model

    def _collect(self, queued: _Queued, results: Results, out: Path) -> Row:
        order = queued.order
        row = measuring.measure(order.name, order.model, queued.key, queued.batches, results)
        if row.status != "built":
            return row
        made, engine = results.folder / onnx_file.engine_file(queued.key), _engine_path(out, order)
        if not made.is_file() or made.stat().st_size != row.size:
            raise BadInput(f"{made} is missing or incomplete", RUN_AGAIN)
        with made.open("rb") as source, atomic_file(engine) as copy:
            shutil.copyfileobj(source, copy)
        now = {"engine_sha256": sha256_file(engine), "results": row.measurements}
        write_record(engine, self._record(order, results.gpu).model_copy(update=now))
        return replace(row, engine=str(engine))


def _engine_path(out: Path, order: _Order) -> Path:
    return (out / order.name).with_suffix(".engine")
