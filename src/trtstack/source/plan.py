"""A target's source builds, as values. Nothing here reads a source or the store."""

from dataclasses import dataclass
from pathlib import Path

from trtstack.lock.model import Lock
from trtstack.lock.pins import GitPin
from trtstack.manifest.model import Build, Oss, Target
from trtstack.source import scripts
from trtstack.store.model import Download

OSS = "oss"
_COMPONENTS = ("plugins", "parsers", "samples")


@dataclass(frozen=True)
class SourceBuild:
    """One CMake project, installed to <root>/<name>. No build sees another's result."""

    name: str
    origin: GitPin | Path
    holds: tuple[str, ...]
    """What the Dockerfile's comment lists."""
    script: str
    """For Linux: run as `bash /build/<name>/build.sh`, with GPU_ARCHS in the environment."""
    options: str
    """A CMake initial-cache file."""
    gpu_archs: tuple[int, ...]
    patches: tuple[Path, ...] = ()
    downloads: tuple[Download, ...] = ()
    submodules: tuple[str, ...] | None = None
    """The submodules that the build is known to need. None: nobody knows."""


def source_builds(target: Target, lock: Lock) -> list[SourceBuild]:
    oss = [oss_build(target.oss, target, lock)] if target.oss else []
    return oss + [user_build(build, target, lock) for build in target.builds]


def oss_build(oss: Oss, target: Target, lock: Lock) -> SourceBuild:
    cuda = lock.versions.get("cuda", "")
    parsers = "parsers" in oss.components
    pins = [pin for pin in lock.archives if pin.kind == "source" and parsers]
    ours = {
        "TRTSTACK_OSS": "ON",
        "TRTSTACK_STATIC": _switch(bool(target.tensorrt and "static" in target.tensorrt.keep)),
        **{f"BUILD_{part.upper()}": _switch(part in oss.components) for part in _COMPONENTS},
        # FindCUDA takes this as a minimum, and compares it with major.minor.
        "CUDA_VERSION": ".".join(cuda.split(".")[:2]),
        **{f"{pin.name.upper()}_VERSION": pin.version for pin in pins if pin.version},
    }
    submodules = ["parsers/onnx", "parsers/onnx/third_party/onnx"] if parsers else []
    if cuda.startswith(("9.", "10.")):
        submodules.append("third_party/cub")
    origin = _origin(OSS, oss.repo, lock)
    return SourceBuild(
        name=OSS,
        origin=origin,
        holds=(
            f"TensorRT-OSS {', '.join(oss.components)}",
            _describe(origin),
            *(f"patch {patch.name}" for patch in oss.patches),
        ),
        script=scripts.build_script(OSS, target, lock),
        options=scripts.initial_cache(ours | oss.options),
        gpu_archs=target.gpu_archs,
        patches=oss.patches,
        downloads=tuple(pin.download for pin in pins),
        submodules=tuple(submodules),
    )


def user_build(build: Build, target: Target, lock: Lock) -> SourceBuild:
    origin = build.path or _origin(build.name, build.repo or "", lock)
    return SourceBuild(
        name=build.name,
        origin=origin,
        holds=(f"CMake project {build.name}", _describe(origin)),
        script=scripts.build_script(build.name, target, lock),
        options=scripts.initial_cache({"TRTSTACK_TEST": _switch(build.test)} | build.options),
        gpu_archs=target.gpu_archs,
    )


def _origin(name: str, repo: str, lock: Lock) -> GitPin | Path:
    return next((pin for pin in lock.commits if pin.name == name), Path(repo))


def _describe(origin: GitPin | Path) -> str:
    if isinstance(origin, Path):
        return "from a local folder"
    return f"from {origin.ref} ({origin.commit or 'commit pending'})"


def _switch(on: bool) -> str:
    return "ON" if on else "OFF"
