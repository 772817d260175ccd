"""The checks on source builds: `gpu-archs`, `plugins` and `sample_onnx_mnist`."""

from functools import partial

from trtstack.jobs.built_stack import NOT_BUILT, BuildOutput, BuiltStack
from trtstack.jobs.job import Job
from trtstack.jobs.results import Results, StepResult, Verdict
from trtstack.layers.metadata import BUILD_RECORD
from trtstack.validate.verdicts import PlannedCheck, combine, plan_on_step

_SAMPLE = "sample_onnx_mnist"


def _judge_unbuilt(built: BuiltStack, build: BuildOutput) -> Verdict:
    if built.digest is None and built.target.system.built_by_docker:
        return "not_run", f"{build.name}: {NOT_BUILT}"
    return "failed", f"{build.name}: {BUILD_RECORD} is missing"


def plan_gpu_archs(job: Job) -> list[PlannedCheck]:
    chosen, builds = sorted(job.built.target.gpu_archs), job.built.build_outputs

    def sms(numbers: list[int]) -> str:
        return "SM " + " ".join(map(str, sorted(set(numbers))))

    def judge(build: BuildOutput) -> Verdict:
        if (record := build.record) is None:
            return _judge_unbuilt(job.built, build)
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

    return [PlannedCheck("gpu-archs", lambda _: combine(map(judge, builds)))] if builds else []


def plan_plugins(job: Job) -> list[PlannedCheck]:
    built, builds = job.built, job.built.build_outputs
    steps: dict[str, str] = {}
    for index, build in enumerate(builds):
        if build.libraries and (built.target.tensorrt or not build.registers):
            steps[build.name] = job.add_step(
                f"plugins-{index}",
                "plugins",
                stack_plugins=build.libraries,
                registers=build.registers,
            )

    def judge(build: BuildOutput, results: Results) -> Verdict:
        if build.record is None:
            return _judge_unbuilt(built, build)
        if build.name not in steps:
            lack = "the stack has no TensorRT" if build.libraries else "it has no shared library"
            return "failed", f"{build.name} cannot register plugins: {lack}"
        status, detail = results.steps[steps[build.name]].judge(partial(_judge_creators, build))
        return status, f"{build.name}: {detail}"

    relevant = [build for build in builds if build.registers or build.name in steps]
    check = PlannedCheck("plugins", lambda results: combine(judge(b, results) for b in relevant))
    return [check] if relevant else []


def _judge_creators(build: BuildOutput, step: StepResult) -> Verdict:
    if not build.registers:
        return "passed", "loads; the manifest names no plugins"
    missing = ", ".join(name for name in build.creators if name not in step.creators)
    if not step.creators:
        expected = f"; expected {missing}" if missing else ""
        return "failed", f"loads but registers nothing{expected}"
    if missing:
        return "failed", f"registers {', '.join(step.creators)}, but not {missing}"
    return "passed", f"registers {', '.join(build.creators) or f'{len(step.creators)} plugins'}"


def plan_sample(job: Job) -> list[PlannedCheck]:
    built = job.built
    if not (built.target.oss and "samples" in built.target.oss.components):
        return []
    if (oss := built.build_outputs[0]).record is None:
        return [PlannedCheck(_SAMPLE, lambda _: _judge_unbuilt(built, oss))]
    folders = built.tensorrt and built.tensorrt.folders
    data = folders and f"{folders.data}/mnist"
    has_data = data and built.files.is_folder(built.path(data))
    place = {"data": data} if has_data else {"job_data": _add_sample_data(job)}
    job.add_step(_SAMPLE, "sample", program=f"oss/bin/{_SAMPLE}", **place)
    return [plan_on_step(_SAMPLE, _SAMPLE, lambda _: ("passed", "&&&& PASSED"))]


def _add_sample_data(job: Job) -> str:
    from trtstack.validate import sample_data  # noqa: PLC0415 (onnx)

    for name, content in sample_data.make_files().items():
        job.add_file(f"{_SAMPLE}/{name}", content)
    return _SAMPLE
