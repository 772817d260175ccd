"""Finds and imports TensorRT, and tells a missing driver from a missing library."""

from __future__ import annotations

import importlib.util
import os
from pathlib import Path
from typing import Any

from .job import NotRun, RunningJob, Stop, blames_driver


def _module_name(job: RunningJob) -> str | None:
    name = job.tensorrt["module"]
    if name is None:
        return None
    # Outside the stack, NVIDIA's bare wheels will do.
    names = [name] if job.root else [name, f"{name}_bindings"]
    return next((found for found in names if importlib.util.find_spec(found)), None)


def uses_trtexec(job: RunningJob) -> bool:
    return job.tensorrt["flavor"] == "full" and _module_name(job) is None


def import_tensorrt(job: RunningJob) -> Any:
    name = _module_name(job)
    if name is None:
        raise Stop(f"Python has no module {job.tensorrt['module']}")
    try:
        return importlib.import_module(name)
    except (ImportError, OSError) as error:
        message = f"import {name}: {error}"
    # Windows does not say which DLL is missing. If none of TensorRT's is, it is the driver's.
    if job.no_gpu and (job.windows or blames_driver(message)):
        require_builder(job, message if job.windows else "")
        raise NotRun(f"TensorRT does not load without the driver: {job.no_gpu}")
    raise Stop(message)


def require_builder(job: RunningJob, cause: str = "") -> None:
    """Fail if a library that builds engines is absent. With no GPU, nothing else would show it."""
    if job.root is None:
        return
    variable = "PATH" if job.windows else "LD_LIBRARY_PATH"
    folders = [folder for folder in os.environ.get(variable, "").split(os.pathsep) if folder]
    wheel = importlib.util.find_spec(f"{job.tensorrt['module']}_libs")
    folders += (wheel and wheel.submodule_search_locations) or []
    for pattern in job.tensorrt["builder_libraries"]:
        if not any(file.exists() for folder in folders for file in Path(folder).glob(pattern)):
            raise Stop(f"the builder library {pattern} is missing\n{cause}".strip())
