"""Loads plugin libraries, and sees which creators each one registers."""

from __future__ import annotations

import ctypes
from pathlib import Path
from typing import Any

from .bindings import import_tensorrt, uses_trtexec
from .driver import load_library
from .job import Document, NotRun, RunningJob, Stop, blames_driver


def _creators(registry: Any) -> set[tuple[str, str, str]]:
    # Before 10.0 there is only the second list, which leaves out IPluginV3.
    has_all = hasattr(registry, "all_creators")
    creators = registry.all_creators if has_all else registry.plugin_creator_list
    return {(c.name, c.plugin_version, c.plugin_namespace) for c in creators or [] if c}


def _open(job: RunningJob, path: str) -> ctypes.CDLL:
    try:
        return load_library(path)
    except OSError as error:
        if job.no_gpu and blames_driver(str(error)):
            raise NotRun(f"{path} does not load without the driver: {job.no_gpu}") from None
        raise Stop(f"{path} does not load: {error}") from None


def load_plugin(job: RunningJob, trt: Any, path: str) -> None:
    """Load a library, whichever of TensorRT's three ways it has of registering."""
    registry = trt.get_plugin_registry()
    before = _creators(registry)
    library = _open(job, path)
    if _creators(registry) != before:
        return
    if hasattr(library, "setLoggerFinder") and hasattr(registry, "load_library"):
        registry.load_library(path)
    # By name, since a library that merely links to that one would show its function too.
    standard = "nvinfer_plugin" in Path(path).name and hasattr(library, "initLibNvInferPlugins")
    if standard and _creators(registry) == before:
        library.initLibNvInferPlugins(None, b"")


def load_plugins(job: RunningJob, trt: Any, step: Document) -> Any:
    """Register a step's plugins, and return a logger. What it prints goes to the step's log."""
    logger = trt.Logger(trt.Logger.WARNING)
    trt.init_libnvinfer_plugins(logger, "")
    for path in job.plugin_files(step):
        load_plugin(job, trt, path)
    return logger


def register(job: RunningJob, step: Document) -> Document:
    """Load one source build's libraries, and list the creators that they add."""
    paths = job.plugin_files(step)
    if not step["registers"] or uses_trtexec(job):
        for path in paths:
            _open(job, path)
        if step["registers"]:
            raise NotRun("it loads, but only TensorRT's Python bindings can list its plugins")
        return {}
    trt = import_tensorrt(job)
    before = _creators(trt.get_plugin_registry())
    for path in paths:
        load_plugin(job, trt, path)
    added = _creators(trt.get_plugin_registry()) - before
    return {"creators": sorted({name for name, _, _ in added})}
