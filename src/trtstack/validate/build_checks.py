"""The checks on source builds: `gpu-archs`, `plugins` and `sample_onnx_mnist`."""

import re
from dataclasses import dataclass

from pydantic import BaseModel

from trtstack import versioned_json
from trtstack.checks import Check
from trtstack.errors import BadInput
from trtstack.jobs.job import Job
from trtstack.jobs.results import Results, Step
from trtstack.jobs.subject import Subject
from trtstack.layers.metadata import BUILD_RECORD
from trtstack.validate.verdicts import Planned, Verdict, combined, verdict_of

_FORMAT = 1
_SAMPLE, _SAMPLE_DATA = "sample_onnx_mnist", "tensorrt/data/mnist"
_SHARED_LIBRARY = re.compile(r"\.(so(\.\d+)*|dll)$")
_OSS_PLUGINS = re.compile(r"/(lib)?nvinfer_plugin[^/]*$")
_NOT_BUILT = "it has not been built here; on Windows, build-sources.ps1 does that"


class _Record(BaseModel):
    format: int
    files: dict[str, list[int]]
    """Every built library and program, with the SMs of its machine code."""
    ctest: str | None = None
    skipped: list[str] = []


@dataclass(frozen=True)
class Built:
    name: str
    record: _Record | None
    registers: bool
    creators: tuple[str, ...] = ()

    @property
    def libraries(self) -> list[str]:
        """Under <root>. Of TensorRT-OSS's, only the one that holds the plugins."""
        paths = [f"{self.name}/{file}" for file in (self.record.files if self.record else ())]
        shared = [path for path in paths if _SHARED_LIBRARY.search(path)]
        return [path for path in shared if self.name != "oss" or _OSS_PLUGINS.search(path)]


def source_builds(subject: Subject) -> list[Built]:
    def record(name: str) -> _Record | None:
        if not subject.files.is_file(path := subject.path(f"{name}/{BUILD_RECORD}")):
            return None
        with subject.files.open(path) as content:
            return versioned_json.parse(content[:], path, _Record, _FORMAT, "Build it again.")

    target = subject.target
    own = [Built(b.name, record(b.name), bool(b.plugins), b.plugins) for b in target.builds]
    oss = [Built("oss", record("oss"), "plugins" in target.oss.components)] if target.oss else []
    return oss + own


def plugin_libraries(subject: Subject) -> list[str]:
    """What an engine build must load. TensorRT finds the plugins of TensorRT-OSS by itself."""
    builds = [build for build in source_builds(subject) if build.creators]
    for build in builds:
        if build.record is None:
            raise BadInput(f"{build.name}: {_NOT_BUILT}", "Build it, or take it out of `builds`.")
    return [library for build in builds for library in build.libraries]


def _unbuilt(subject: Subject, build: Built) -> Verdict:
    if subject.digest is None and subject.target.system.os == "windows":
        return "not_run", f"{build.name}: {_NOT_BUILT}"
    return "failed", f"{build.name}: {BUILD_RECORD} is missing"


def gpu_archs_check(subject: Subject, builds: list[Built]) -> Check:
    chosen = sorted(subject.target.gpu_archs)

    def sms(numbers: list[int]) -> str:
        return "SM " + " ".join(map(str, sorted(set(numbers))))

    def judge(build: Built) -> Verdict:
        if (record := build.record) is None:
            return _unbuilt(subject, build)
        kernels = {file: found for file, found in record.files.items() if found}
        for file, found in kernels.items():
            if chosen and sorted(set(found)) != chosen:
                return "failed", f"{build.name}/{file} holds {sms(found)}, not {sms(chosen)}"
        if not kernels and build.name == "oss" and build.registers:
            return "failed", f"oss holds no machine code for {sms(chosen)}"
        notes = [
            sms([sm for found in kernels.values() for sm in found]) if kernels else "no kernels"
        ]
        notes += [f"ctest {record.ctest}"] if record.ctest else []
        notes += [f"skipped {', '.join(record.skipped)}"] if record.skipped else []
        return "passed", f"{build.name}: {'; '.join(notes)}"

    return Check("gpu-archs", *combined(map(judge, builds)))


def plan_plugins(job: Job, builds: list[Built]) -> list[Planned]:
    subject = job.subject
    steps: dict[str, str] = {}
    for index, build in enumerate(builds):
        if build.libraries and (subject.target.tensorrt or not build.registers):
            steps[build.name] = job.add_step(
                f"plugins-{index}",
                "plugins",
                stack_plugins=build.libraries,
                registers=build.registers,
            )

    def judge_one(build: Built, results: Results) -> Verdict:
        if build.record is None:
            return _unbuilt(subject, build)
        if build.name not in steps:
            lack = "the stack has no TensorRT" if build.libraries else "it has no shared library"
            return "failed", f"{build.name} cannot register plugins: {lack}"
        step = results.steps[steps[build.name]]
        status, detail = verdict_of(step, lambda step: _registered(build, step))
        return status, f"{build.name}: {detail}"

    def judge(results: Results) -> Verdict:
        return combined(judge_one(build, results) for build in relevant)

    relevant = [build for build in builds if build.registers or build.name in steps]
    return [Planned("plugins", judge)] if relevant else []


def _registered(build: Built, step: Step) -> Verdict:
    if not build.registers:
        return "passed", "loads; the manifest names no plugins"
    missing = ", ".join(name for name in build.creators if name not in step.creators)
    if not step.creators:
        return "failed", "loads but registers nothing" + (
            f"; expected {missing}" if missing else ""
        )
    if missing:
        return "failed", f"registers {', '.join(step.creators)}, but not {missing}"
    return "passed", f"registers {', '.join(build.creators) or f'{len(step.creators)} plugins'}"


def plan_sample(job: Job, builds: list[Built]) -> list[Planned]:
    subject = job.subject
    if not (subject.target.oss and "samples" in subject.target.oss.components):
        return []
    if builds[0].record is None:
        return [Planned(_SAMPLE, lambda _results: _unbuilt(subject, builds[0]))]
    data = _SAMPLE_DATA if subject.files.is_folder(subject.path(_SAMPLE_DATA)) else None
    job.add_step(_SAMPLE, "sample", program=f"oss/bin/{_SAMPLE}", data=data)

    def judge(results: Results) -> Verdict:
        return verdict_of(results.steps[_SAMPLE], lambda _step: ("passed", "&&&& PASSED"))

    return [Planned(_SAMPLE, judge)]
