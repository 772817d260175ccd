"""Runs an engine on samples in a job, and compares its outputs with the expected ones."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from trtstack.engines import measuring, reference
from trtstack.engines.onnx_file import BadModel, OnnxFile
from trtstack.engines.reference import Pair
from trtstack.engines.samples import Sample, fits, make_noise, read_samples
from trtstack.engines.spec import BuildSpec
from trtstack.jobs.job import Job
from trtstack.jobs.results import Results, StepResult
from trtstack.manifest.engine_values import Tolerance

MOST_SHAPES = 256
"""Each set of shapes is a step, which loads the engine anew."""


@dataclass(frozen=True)
class Comparison:
    pairs: list[Pair]
    """One for each output that has expected values, with those of all the runs."""
    cpu_ms: float | None
    """ONNX Runtime's time, if it ran."""
    given: tuple[str, ...]
    """The outputs that were compared with the user's arrays."""
    left_out: tuple[str, ...]

    @property
    def error(self) -> float:
        return max(pair.error for pair in self.pairs)

    @property
    def relative_error(self) -> float:
        return max(pair.relative_error for pair in self.pairs)

    def list_excesses(self, limit: Tolerance) -> list[str]:
        """Say of each output that is past the limit how far off it is."""
        excesses = []
        for pair in self.pairs:
            source = "the expected one" if pair.name in self.given else "ONNX Runtime's"
            if math.isinf(pair.error):
                excesses.append(
                    f"the output {pair.name} has NaN or infinity where {source} has not"
                )
            elif not np.isfinite(pair.expected).any():
                excesses.append(
                    f"the output {pair.name} has no finite number, and nor has {source}"
                )
            elif (pair.relative_error if limit.relative else pair.error) > limit.limit:
                off = spell_error(pair.error, pair.relative_error)
                excesses.append(
                    f"the output {pair.name} differs from {source} by {off}, "
                    f"and max_error is {limit}"
                )
        return excesses


def spell_error(error: float, relative: float) -> str:
    return f"{error:.2g} ({relative:.2%})"


class Trial:
    """One engine's runs: every sample in every profile that takes it. Raises BadModel."""

    def __init__(self, model: OnnxFile, spec: BuildSpec, shares_inputs: bool = False) -> None:
        self.model, self.spec = model, spec
        profiles = spec.profiles
        self.samples = (
            read_samples(spec.inputs, model, profiles, shares_inputs) if spec.inputs else []
        )
        groups: dict[tuple[int, str], list[Sample]] = defaultdict(list)
        for number, profile in enumerate(profiles):
            taken = [sample for sample in self.samples if fits(model, sample.feed, profile)]
            for sample in taken if spec.inputs else [make_noise(model, profile)]:
                groups[number, self._describe_shapes(sample)].append(sample)
        if len(groups) > MOST_SHAPES:
            fix = "pad them to fewer lengths"
            raise BadModel(f"its inputs have more than {MOST_SHAPES} different shapes; {fix}")
        self._groups = [(profile, samples) for (profile, _), samples in groups.items()]
        self.untried = sorted(set(range(len(profiles))) - {profile for profile, _ in groups})
        """The profiles that take none of the samples."""
        self._steps: list[str] = []

    def _describe_shapes(self, sample: Sample) -> str:
        ranged = (one for one in self.model.inputs if one.name in self.spec.shapes)
        arrays = ((one.dynamic, sample.feed[one.name]) for one in ranged)
        shapes = [array.shape if dynamic else array.tolist() for dynamic, array in arrays]
        return repr((shapes, [(name, one.shape) for name, one in sample.expected.items()]))

    def add_steps(self, job: Job, key: str, **details: Any) -> None:
        """Add a step for each set of shapes. Only the first is timed."""
        if "version_compatible" in self.spec.flags:
            details["host_code"] = True
        for number, (profile, samples) in enumerate(self._groups):
            batches = {name: np.stack([s.feed[name] for s in samples]) for name in samples[0].feed}
            own = details | ({"profile": profile} if profile else {})
            self._steps.append(measuring.add_infer(job, key, self.model, batches, number, **own))

    def first_step(self, results: Results) -> StepResult:
        """The step that says most: one that failed, one that did not run, or the timed one."""
        steps = [results.steps[name] for name in self._steps]
        return min(steps, key=lambda step: ("failed", "not_run", "done").index(step.status))

    def compare(self, results: Results) -> Comparison:
        """Compare the outputs of steps that are all done. Raises NoReference, or else BadModel."""
        steps = [results.steps[name] for name in self._steps]
        runs = [
            reference.take_done(samples, step, results.folder)
            for (_, samples), step in zip(self._groups, steps, strict=True)
        ]
        expected, cpu_ms = self._expect([sample for samples in runs for sample in samples])
        found, wanted, remaining = defaultdict(list), defaultdict(list), iter(expected)
        for samples, step in zip(runs, steps, strict=True):
            own = [next(remaining).expected for _ in samples]
            for name in own[0]:
                pair = reference.pair_up(name, [one[name] for one in own], step, results.folder)
                found[name].append(pair.found.ravel())
                wanted[name].append(pair.expected.ravel())
        pairs = [Pair(name, *map(np.concatenate, (found[name], wanted[name]))) for name in found]
        if not (pairs := [pair for pair in pairs if pair.expected.size]):
            raise reference.NoReference("its outputs are empty")
        given = tuple(dict.fromkeys(name for sample in self.samples for name in sample.expected))
        left_out = tuple(name for name in self.model.outputs if name not in found)
        return Comparison(pairs, cpu_ms, given, left_out)

    def _expect(self, samples: Sequence[Sample]) -> tuple[list[Sample], float | None]:
        """Complete the user's expected outputs with ONNX Runtime's, where it can run the model."""
        try:
            answers, cpu_ms = reference.run_on_cpu(self.model, [one.feed for one in samples])
        except reference.NoReference as error:
            if all(sample.expected for sample in samples):
                return list(samples), None
            fix = f"give the expected outputs in its inputs, named {', '.join(self.model.outputs)}"
            raise reference.NoReference(f"{error}\nTo judge it, {fix}") from None
        pairs = zip(samples, answers, strict=True)
        return [replace(one, expected=answer | one.expected) for one, answer in pairs], cpu_ms
