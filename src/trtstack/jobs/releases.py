"""What the runner must know about a stack's releases of TensorRT, CUDA and cuDNN."""

from trtstack.jobs.runner.job import Document
from trtstack.lock.model import Lock
from trtstack.manifest.model import Target


def release(version: str) -> tuple[int, int]:
    major, minor, *_ = [*version.split("."), "0"]
    return int(major), int(minor)


def has_runner_python(lock: Lock) -> bool:
    return "python" in lock.versions and release(lock.versions["python"]) >= (3, 8)


def is_strongly_typed(target: Target, lock: Lock) -> bool:
    """Whether engines take their precision from the model, not from a builder flag."""
    return _is_rtx(target) or release(lock.versions["tensorrt"]) >= (10, 0)


def _is_rtx(target: Target) -> bool:
    return target.tensorrt is not None and target.tensorrt.flavor == "rtx"


def _builder_libraries(target: Target, lock: Lock) -> list[str]:
    """The core library first. Later ones may be globs."""
    major, minor = release(lock.versions["tensorrt"])
    windows = target.system.os == "windows"
    if _is_rtx(target):
        names, suffix = ["tensorrt_rtx", "tensorrt_onnxparser_rtx"], f"_{major}_{minor}"
    else:
        names, suffix = ["nvinfer", "nvonnxparser"], f"_{major}" if major >= 10 else ""
    files = [f"{name}{suffix}.dll" if windows else f"lib{name}.so.{major}" for name in names]
    if not _is_rtx(target) and (major, minor) >= (8, 4):
        files.append(("" if windows else "lib") + "nvinfer_builder_resource*")
    return files


def describe_tensorrt(target: Target, lock: Lock) -> Document | None:
    if target.tensorrt is None:
        return None
    version = lock.versions["tensorrt"]
    has_api = has_runner_python(lock) and release(version) >= (8, 5)
    return {
        "version": version,
        "flavor": target.tensorrt.flavor,
        "module": "tensorrt_rtx" if _is_rtx(target) else "tensorrt" if has_api else None,
        "typed": is_strongly_typed(target, lock),
        "builder_libraries": _builder_libraries(target, lock),
    }


def library_names(target: Target, lock: Lock) -> dict[str, str]:
    """The name by which a program asks the loader for each locked component."""
    windows = target.system.os == "windows"
    names = {}
    if target.tensorrt:
        names["tensorrt"] = _builder_libraries(target, lock)[0]
    if "cudart" in lock.versions:
        major, minor = release(lock.versions["cudart"])
        abi = str(major) if major >= 12 else "11.0" if major == 11 else f"{major}.{minor}"
        names["cudart"] = (
            f"cudart64_{abi.replace('.', '')}.dll" if windows else f"libcudart.so.{abi}"
        )
    if "cudnn" in lock.versions:
        major, _ = release(lock.versions["cudnn"])
        names["cudnn"] = f"cudnn64_{major}.dll" if windows else f"libcudnn.so.{major}"
    return names
