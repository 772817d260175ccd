"""PyTorch must be built for the stack's CUDA. Where the one asked for is not, say which are."""

import re
from dataclasses import replace

from trtstack.errors import BadInput
from trtstack.lock.wheels.uv import Conflict, Resolution, WheelRequest, resolve
from trtstack.manifest.values import pip_name
from trtstack.store.store import Store

_MOST_LISTED = 8


def explain(conflict: Conflict, store: Store) -> Conflict:
    """The conflict, with the releases that would fit if it is between PyTorch and CUDA."""
    about_cuda = any(name.startswith(("nvidia-", "cuda-toolkit")) for name in conflict.names)
    if conflict.request.cuda and about_cuda and "torch" in conflict.names:
        return Conflict(conflict.request, conflict.explanation, _advice(conflict.request, store))
    return conflict


def require_cuda_build(resolution: Resolution, request: WheelRequest, store: Store) -> None:
    torch = next((wheel for wheel in resolution.wheels if wheel.name == "torch"), None)
    if request.cuda and torch and not torch.path and not _fits(resolution, request.cuda):
        raise BadInput(
            f"torch {torch.version} for {request.platform} is not built for CUDA {request.cuda}",
            _advice(request, store),
        )


def _fits(resolution: Resolution, cuda: str) -> bool:
    """Whether the resolved torch is built for this CUDA.

    A build says its CUDA in its version, or depends on NVIDIA's wheels. `+cpu` is a choice.
    """
    versions = {wheel.name: wheel.version for wheel in resolution.wheels}
    if build := versions["torch"].partition("+")[2]:
        built_for = re.match(r"cu(\d+)\d", build)
        return not built_for or built_for[1] == cuda.partition(".")[0]
    return any(name.startswith("nvidia-cublas") for name in versions)


def _advice(request: WheelRequest, store: Store) -> str:
    ours = tuple(spec for spec in request.specs if pip_name(spec).startswith("nvidia-cu"))
    fitting: list[str] = []
    while len(fitting) < _MOST_LISTED:
        torch = f"torch<{fitting[-1].partition('+')[0]}" if fitting else "torch"
        try:
            found = resolve(replace(request, specs=(*ours, torch), files=(), excludes=()), store)
        except Conflict:
            break
        if not _fits(found, request.cuda or ""):
            break
        fitting += [wheel.version for wheel in found.wheels if wheel.name == "torch"]
    if fitting:
        return f"These releases of torch fit this stack's CUDA and cuDNN: {', '.join(fitting)}."
    return (
        f"No torch on that index fits CUDA {request.cuda} and this stack's cuDNN. Change `cuda` or "
        "`cudnn`, or name PyTorch's own index for this CUDA under `indexes` in trtstack.yaml and "
        "write `{spec: torch, index: NAME}`."
    )
