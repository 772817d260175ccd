"""Runs an engine on samples in a job, and compares its outputs with the expected ones."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from trtstack.engines import measuring, reference
from trtstack.engines.onnx_file import BadModel, OnnxFile
from trtstack.engines.reference import Gap, NoReference, OnnxRuntime
from trtstack.engines.samples import Sample, fits, make_noise, read_samples
from trtstack.engines.spec import BuildSpec
from trtstack.jobs.job import Job
from trtstack.jobs.results import Results, StepResult
from trtstack.manifest.engine_values import Tolerance

MOST_SHAPES = 256
"""Each set of shapes is a step, which loads the engine anew."""


@dataclass(frozen=True)
class Comparison:
    gaps: dict[str, Gap]
    """For each output that has expected values, over all the runs."""
    cpu_ms: float | None
    """ONNX Runtime's time, if it ran."""
    given: set[str]
    """The outputs that were compared with the user's arrays."""

    @property
    def error(self) -> float:
        return max(gap.error for gap in self.gaps.values())

    @property
    def relative_error(self) -> float:
        return max(gap.relative_error for gap in self.gaps.values())

    def list_excesses(self, limit: Tolerance) -> list[str]:
        """Say of each output that is past the limit how far off it is."""
        excesses = []
        for name, gap in self.gaps.items():
            source = "the expected one" if name in self.given else "ONNX Runtime's"
            if math.isinf(gap.error):
                excesses.append(f"the output {name} has NaN or infinity where {source} has not")
            elif gap.largest < 0:
                excesses.append(f"the output {name} has no finite number, and nor has {source}")
            elif (gap.relative_error if limit.relative else gap.error) > limit.limit:
                off = spell_error(gap.error, gap.relative_error)
                excesses.append(
                    f"the output {name} differs from {source} by {off}, and max_error is {limit}"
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
        return repr([array.shape if dynamic else array.tolist() for dynamic, array in arrays])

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
        first = self._groups[0][1][0].feed
        try:
            (cpu := OnnxRuntime(self.model)).run(first)
        except NoReference as error:
            if self.samples and all(sample.expected for sample in self.samples):
                return self._compare(results, None, None)
            fix = f"give the expected outputs in its inputs, named {', '.join(self.model.outputs)}"
            raise NoReference(f"{error}\nTo judge it, {fix}") from None
        return self._compare(results, cpu, cpu.time(first))

    def _compare(self, results: Results, cpu: OnnxRuntime | None, ms: float | None) -> Comparison:
        """Go run by run, so that memory does not grow with their number."""
        gaps: dict[str, Gap] = {}
        for (_, samples), name in zip(self._groups, self._steps, strict=True):
            step = results.steps[name]
            for batch, sample in enumerate(reference.take_done(samples, step, results.folder)):
                expected = (cpu.run(sample.feed) if cpu else {}) | sample.expected
                pairs = reference.pair_up(expected, step, batch, results.folder)
                for pair in (pair for pair in pairs if pair.expected.size):
                    error, largest = gaps.get(pair.name, (0, -1))
                    gaps[pair.name] = Gap(max(error, pair.error), max(largest, pair.largest))
        if not gaps:
            raise NoReference("its outputs are empty")
        return Comparison(gaps, ms, {name for one in self.samples for name in one.expected})
