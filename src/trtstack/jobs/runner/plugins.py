"""Loads plugin libraries, and sees which creators each one registers."""

from __future__ import annotations

import ctypes
from pathlib import Path
from typing import Any

from .bindings import import_tensorrt, uses_trtexec
from .context import Context, Document, NotRun, Stop, blames_driver
from .driver import load_library


def _creators(registry: Any) -> set[tuple[str, str, str]]:
    # Before 10.0 there is only the second list, which leaves out IPluginV3.
    has_all = hasattr(registry, "all_creators")
    creators = registry.all_creators if has_all else registry.plugin_creator_list
    return {(c.name, c.plugin_version, c.plugin_namespace) for c in creators or [] if c}


def _open(context: Context, path: str) -> ctypes.CDLL:
    try:
        return load_library(path)
    except OSError as error:
        if context.no_gpu and blames_driver(str(error)):
            raise NotRun(f"{path} does not load without the driver: {context.no_gpu}") from None
        raise Stop(f"{path} does not load: {error}") from None


def load_plugin(context: Context, trt: Any, path: str) -> None:
    """Load a library, whichever of TensorRT's three ways it has of registering."""
    registry = trt.get_plugin_registry()
    before = _creators(registry)
    library = _open(context, path)
    if _creators(registry) != before:
        return
    if hasattr(library, "setLoggerFinder") and hasattr(registry, "load_library"):
        registry.load_library(path)
    # By name, since a library that merely links to that one would show its function too.
    standard = "nvinfer_plugin" in Path(path).name and hasattr(library, "initLibNvInferPlugins")
    if standard and _creators(registry) == before:
        library.initLibNvInferPlugins(None, b"")


def register(context: Context, step: Document) -> Document:
    """The step for one source build."""
    paths = context.plugin_files(step)
    if not step["registers"] or uses_trtexec(context):
        for path in paths:
            _open(context, path)
        if step["registers"]:
            raise NotRun("it loads, but only TensorRT's Python bindings can list its plugins")
        return {}
    trt = import_tensorrt(context)
    before = _creators(trt.get_plugin_registry())
    for path in paths:
        load_plugin(context, trt, path)
    added = _creators(trt.get_plugin_registry()) - before
    return {"creators": sorted({name for name, _, _ in added})}
