"""The MNIST and YOLOv5 checks: their models and inputs, and the tolerances."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from trtstack.errors import BadInput
from trtstack.jobs import onnx_file, reference
from trtstack.jobs.job import Job
from trtstack.jobs.onnx_file import TIMED_RUNS, BadModel, Batches, Input, OnnxFile, Shape
from trtstack.jobs.reference import NoReference, Pair
from trtstack.jobs.results import Results, Step
from trtstack.manifest.model import ModelFile
from trtstack.store.model import Download
from trtstack.store.store import Store
from trtstack.validate import yolov5n
from trtstack.validate.verdicts import Planned, Verdict, combined, verdict_of

DATA = Path(__file__).parent / "data"
LEAST_ACCURACY = 0.97
OUTPUT_TOLERANCE = 0.02  # of the largest value
SCORE_TOLERANCE = 0.03
BOX_TOLERANCE_PIXELS, BOX_TOLERANCE_SHARE = 2.0, 0.05  # added; the second is of the longer side
MEMORY_TOLERANCE = 1 << 20


@dataclass(frozen=True)
class _Case:
    name: str
    shipped: Callable[[], Path | bytes]
    batches: Callable[[Input], np.ndarray]
    judge: Callable[[list[Pair], Step], list[Verdict]]


def plan(job: Job) -> list[Planned]:
    own = job.subject.target.validation
    return _plan(job, _MNIST, own.mnist) + _plan(job, _YOLOV5, own.yolov5)


def _fetched(store: Store, name: str, file: ModelFile) -> Path:
    """A local file is used where it is, so that its external weights are beside it."""
    local = Path(file.url)
    if "://" not in file.url and not local.is_file():
        raise BadInput(f"validate.{name}: {local} does not exist", "Correct the path.")
    if "://" in file.url or file.sha256:
        blob = store.get(Download(local.name, file.sha256, url=file.url))
        return blob.path if "://" in file.url else local
    return local


def _plan(job: Job, case: _Case, own: ModelFile | None) -> list[Planned]:
    source = _fetched(job.subject.store, case.name, own) if own else case.shipped()
    model, batches, problem = OnnxFile(source), Batches(), None
    try:
        model = onnx_file.describe(source)
        if len(model.inputs) != 1 or model.inputs[0].dtype not in ("float32", "float16"):
            raise BadModel("it must have one input, of type float32 or float16")
        (tensor,) = model.inputs
        batches = {tensor.name: case.batches(tensor).astype(tensor.dtype)}
    except BadModel as error:  # TensorRT still gets the file, and has its own say.
        problem = f"validate.{case.name}: {error}"
    shapes = {i.name: batches[i.name].shape[1:] for i in model.inputs if i.dynamic and batches}
    build = onnx_file.add_build(job, case.name, model, {n: (s, s, s) for n, s in shapes.items()})
    infer = None if problem else onnx_file.add_infer(job, case.name, model, batches)

    def judge_build(results: Results) -> Verdict:
        return verdict_of(results.steps[build], _engine_built)

    def judge_infer(results: Results) -> Verdict:
        if infer is None:
            return "failed", str(problem)
        return verdict_of(
            results.steps[infer], lambda step: _judge(case, model, batches, step, results)
        )

    return [Planned(f"{case.name}-build", judge_build), Planned(f"{case.name}-infer", judge_infer)]


def _engine_built(step: Step) -> Verdict:
    size = f"{step.size / 1e6:.1f} MB" if step.size >= 1e6 else f"{step.size / 1e3:.0f} kB"
    return "passed", f"an engine of {size} in {step.seconds:.1f} s"


def _judge(case: _Case, model: OnnxFile, batches: Batches, step: Step, results: Results) -> Verdict:
    try:
        comparison = reference.compare(model, batches, step, results.folder)
        parts = case.judge(comparison.pairs, step)
    except (BadModel, NoReference) as error:
        return "failed", str(error)
    gpu = results.gpu.name if results.gpu else "the GPU"
    speed = f"{reference.latency(step)[0]:.2f} ms on {gpu}, {comparison.cpu_ms:.2f} ms on the CPU"
    return combined([*parts, ("passed", speed)], "; ")


def _bounded(good: bool, finding: str, limit: str) -> Verdict:
    return ("passed", finding) if good else ("failed", f"{finding}, but {limit}")


def _close(pair: Pair) -> Verdict:
    if pair.relative_error <= OUTPUT_TOLERANCE:
        return "passed", f"output within {pair.relative_error:.2%} of ONNX Runtime's"
    off = f"the output {pair.name} differs from ONNX Runtime's by {pair.relative_error:.1%}"
    return "failed", f"{off}, and the limit is {OUTPUT_TOLERANCE:.0%}"


def _fixed(tensor: Input, usual: Shape) -> Shape:
    return tuple(size or fallback for size, fallback in zip(tensor.shape, usual, strict=True))


def _digit_batches(tensor: Input) -> np.ndarray:
    usual = {2: (100, 784), 3: (100, 28, 28), 4: (100, 1, 28, 28)}.get(len(tensor.shape))
    images = np.load(DATA / "digits.npz")["images"] / 255
    shape = _fixed(tensor, usual) if usual else ()
    if math.prod(shape[1:]) != 28 * 28 or shape[0] > len(images):
        raise BadModel(f"its input is {tensor.spelled}, not a batch of up to 1,000 28x28 digits")
    return np.reshape(images[: len(images) // shape[0] * shape[0]], (-1, *shape))


def _judge_digits(pairs: list[Pair], _step: Step) -> list[Verdict]:
    scores = pairs[0]
    if scores.found.squeeze().shape[-1:] != (10,):
        raise BadModel(f"its first output, {scores.name}, is not ten scores for each digit")
    found, expected = (each.reshape(-1, 10).argmax(1) for each in (scores.found, scores.expected))
    labels = np.load(DATA / "digits.npz")["labels"][: len(found)]
    accuracy = float(np.mean(found == labels))
    limit = f"{LEAST_ACCURACY:.0%} must be; ONNX Runtime gets {np.mean(expected == labels):.1%}"
    finding = f"{accuracy:.1%} of {len(found):,} digits are right"
    return [_bounded(accuracy >= LEAST_ACCURACY, finding, limit), *map(_close, pairs)]


def _picture_batches(tensor: Input) -> np.ndarray:
    if len(tensor.shape) != 4 or tensor.shape[1] not in (3, None):
        raise BadModel(f"its input is {tensor.spelled}, not pictures as Nx3xHxW")
    shape = _fixed(tensor, (1, 3, yolov5n.SIDE, yolov5n.SIDE))
    return np.broadcast_to(yolov5n.picture(*shape[2:]), (1, *shape))


def _judge_detections(pairs: list[Pair], step: Step) -> list[Verdict]:
    parts = []
    for pair in pairs:
        shape = pair.expected.shape[1:]
        parts += (
            _boxes_and_scores(pair)
            if len(shape) == 3 and 5 < shape[2] < shape[1]
            else [_close(pair)]
        )
    if step.memory_growth is None:
        return [*parts, ("passed", "trtexec does not show GPU memory")]
    if step.memory_growth > MEMORY_TOLERANCE:
        growth = f"GPU memory grew by {step.memory_growth / 1e6:.1f} MB over {TIMED_RUNS} runs"
        return [*parts, ("failed", growth)]
    return [*parts, ("passed", f"GPU memory flat over {TIMED_RUNS} runs")]


def _boxes_and_scores(pair: Pair) -> list[Verdict]:
    """Every row counts, however low its score: x, y, width, height, then the scores."""
    errors = pair.errors
    boxes, scores = errors[..., :4].max(-1), float(errors[..., 4:].max())
    allowed = BOX_TOLERANCE_PIXELS + BOX_TOLERANCE_SHARE * np.abs(pair.expected[..., 2:4]).max(-1)
    wrong = int(np.sum(~(boxes <= allowed)))
    rule = f"{BOX_TOLERANCE_PIXELS:g} px plus {BOX_TOLERANCE_SHARE:.0%} of their size"
    return [
        _bounded(
            not wrong, f"boxes differ by up to {boxes.max():.2f} px", f"{wrong:,} are past {rule}"
        ),
        _bounded(
            scores <= SCORE_TOLERANCE,
            f"scores differ by up to {scores:.2g}",
            f"the limit is {SCORE_TOLERANCE}",
        ),
    ]


_MNIST = _Case("mnist", lambda: DATA / "mnist.onnx", _digit_batches, _judge_digits)
_YOLOV5 = _Case("yolov5", yolov5n.model, _picture_batches, _judge_detections)
