"""Builds a target's pending engines on this machine's GPU, and pins them."""

from dataclasses import replace
from pathlib import Path

from trtstack.engines import ordering
from trtstack.engines.building import Engines
from trtstack.engines.record import read_record
from trtstack.image.engines import pins
from trtstack.image.plan import ImagePlan
from trtstack.jobs.built_stack import ImageStack
from trtstack.oci.image import Image
from trtstack.store.store import Store


def build_pending(plan: ImagePlan, bare: Image, store: Store) -> ImagePlan:
    """`bare` is the image without engines. Each is pinned as soon as it is built."""
    stack, target, lock = plan.stack, plan.target, plan.lock
    pending = [pin for pin in lock.engines if pin.is_pending]
    entries = [entry for entry in target.engines if any(p.name == entry.name for p in pending)]
    orders = [ordering.order_entry(entry, target, lock, store) for entry in entries]
    with store.scratch() as scratch:
        work = Engines(ImageStack(target, lock, store, bare), orders, scratch)
        if not (gpu := work.find_gpu()):
            raise pins.explain_pending(pending, target)
        for entry in entries:
            pins.require_gpu_fits(entry, target, lock, gpu)
        for row in work.build_unmeasured(scratch / "out", with_gpu=True):
            if not row.engine or not (record := read_record(Path(row.engine))):
                raise ordering.explain_failure(row)
            lock = pins.fill(stack, target, lock, row.model, Path(row.engine), record, store)
    return replace(plan, lock=lock)
