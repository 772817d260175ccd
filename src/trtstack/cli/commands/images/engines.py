"""`engines`."""

from dataclasses import asdict, replace
from pathlib import Path

from trtstack.cli import engine_flags, every_target, output, tasks
from trtstack.cli.commands.images import engine_tables, job_flags
from trtstack.cli.every_target import Document
from trtstack.cli.selection import one_target, open_store
from trtstack.compat.engines import explain_default_engine
from trtstack.engines import declared, ordering, placing
from trtstack.engines.boundaries import TargetRows, find_boundaries
from trtstack.engines.building import Engines
from trtstack.engines.preparing import Order
from trtstack.engines.record import read_record
from trtstack.engines.row import Row
from trtstack.engines.spec import BuildSpec
from trtstack.errors import BadInput
from trtstack.image.engines import pins
from trtstack.image.plan import ImagePlan
from trtstack.store.store import Store


def run(flags: tasks.Engines) -> int:
    if flags.markdown and flags.json:
        raise BadInput("--markdown and --json both print the result", "Pass one.")
    spec, tables = engine_flags.read_spec(flags), list[TargetRows]()
    models = ordering.find_models(Path(flags.models).expanduser()) if flags.models else {}

    def task(own: tasks.Engines) -> tuple[int, Document]:
        return _run_target(own, models, spec, tables)

    if every_target.is_asked(flags):
        status, results = every_target.run_on_each(flags, task, titled=False)
        boundaries = find_boundaries(tables)
        document: Document = {"results": results, "boundaries": [*map(asdict, boundaries)]}
        errors = [
            f"{one['target']}: {one['error']['message']}" for one in results if "error" in one
        ]
        if tables and not flags.json:
            engine_tables.print_targets(tables, boundaries, errors, flags.markdown)
    else:
        status, document = task(flags)
        if tables and not flags.json:
            engine_tables.print_rows(tables[0].rows, flags.markdown)
    if flags.json:
        output.print_json(document)
    if any(row.status == "not_run" for table in tables for row in table.rows):
        output.note("fix: Use a machine with a GPU, or take the work to one with --job-out.")
    return status


def _run_target(
    flags: tasks.Engines, models: dict[str, Path], spec: BuildSpec, tables: list[TargetRows]
) -> tuple[int, Document]:
    """Build the engines of `models`, or else of the manifest, and add their rows to `tables`."""
    job_folder, results_folder = job_flags.job_folders(flags.job_out, flags.results)
    named_out = Path(flags.out).expanduser() if flags.out else None
    if named_out and named_out.is_file():
        raise BadInput(f"--out {named_out} is a file", "Name a folder.")
    if named_out and not job_folder:
        placing.require_usable(named_out, models)
    stack, target = one_target(flags)
    if not target.tensorrt:
        raise BadInput(f"{stack.name} has no TensorRT", "Add `tensorrt` to its manifest.")
    if not models and not target.engines:
        fix = "Pass --models with an ONNX file or a folder, or add `engines` to the manifest."
        raise BadInput(f"{stack.name} ({target.name}) declares no engines", fix)
    with open_store(stack) as store, store.scratch() as scratch:
        built, plan = job_flags.choose_builder(stack, target, store, flags.prefix)
        assert built.tensorrt, "the target has TensorRT"
        out = named_out or plan.folder / declared.FOLDER
        # For the manifest's own engines, the rule `engine-archs` has said it.
        untold = target.tensorrt.flavor == "rtx" and (flags.prefix or not target.engines)
        if untold and (reason := explain_default_engine(built.tensorrt.version, target.gpu_archs)):
            output.note(f"warning: {reason}")
        if models:
            archs = declared.choose_archs(target, plan.lock)
            orders = ordering.order_files(models, spec.model_copy(update={"gpu_archs": archs}))
            to_pin: set[str] = set()
        else:
            plan = replace(plan, lock=pins.refresh(stack, target, plan.lock))
            orders, to_pin = _order_declared(plan, spec, store)
        work = Engines(built, orders, scratch)
        if job_folder:
            for row in work.write_job(job_folder):
                output.note(f"warning: {row.model} is not in the job: {row.detail}")
            return 0, job_flags.show_job(target, job_folder, flags.json)
        placing.require_usable(out, [order.file_name for order in orders])
        rows = []
        for row in (
            work.collect_job(results_folder, out) if results_folder else work.build_here(out)
        ):
            rows.append(row)
            if row.model in to_pin:
                plan = _pin(plan, row, store)
    tables.append(TargetRows(target.name, built.tensorrt, rows))
    document = {"stack": target.stack, "target": target.name, "engines": [*map(asdict, rows)]}
    return 0 if all(row.engine for row in rows) else 1, document


def _order_declared(
    plan: ImagePlan, flags: BuildSpec, store: Store
) -> tuple[list[Order], set[str]]:
    """Order the manifest's engines, and name those whose pins wait for them.

    A flag stands for the key of its name. An engine that flags change is a trial, and has no pin.
    """
    target, lock, orders, to_pin = plan.target, plan.lock, [], set()
    changes = {name: getattr(flags, name) for name in flags.model_fields_set}
    for entry in target.engines:
        written = ordering.order_entry(entry, target, lock, store)
        order = replace(written, spec=written.spec.model_copy(update=changes))
        recalibrated = order.spec.calibration and order.spec.inputs != written.spec.inputs
        changed = order.spec.record_options() != written.spec.record_options()
        pin = next((pin for pin in lock.engines if pin.name == entry.name), None)
        if pin and not (changed or recalibrated or flags.plugins):
            if pin.sha256:
                pins.gather(pin, store)
                record = pins.describe(entry, pin, target, lock)
                order = replace(order, engine=store.get(pin.download).path, record=record)
            else:
                to_pin.add(entry.name)
        orders.append(order)
    return orders, to_pin


def _pin(plan: ImagePlan, row: Row, store: Store) -> ImagePlan:
    if not row.engine or not (record := read_record(Path(row.engine))):
        return plan
    engine = Path(row.engine)
    lock = pins.fill(plan.stack, plan.target, plan.lock, row.model, engine, record, store)
    return replace(plan, lock=lock)
