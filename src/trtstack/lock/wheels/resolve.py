"""Wheels for a request, resolved against what the target has already, keeping earlier pins."""

import logging
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, replace

from trtstack import progress
from trtstack.errors import BadInput
from trtstack.files import input_key
from trtstack.lock.model import Record
from trtstack.lock.pins import Sdist, Wheel
from trtstack.lock.wheels import pytorch, sdists
from trtstack.lock.wheels.uv import Conflict, Placeholder, Resolution, WheelRequest
from trtstack.store.store import Store

log = logging.getLogger(__name__)

# Distributions that install the same module, so that one would overwrite the other.
_RIVALS = (
    {
        "opencv-python",
        "opencv-python-headless",
        "opencv-contrib-python",
        "opencv-contrib-python-headless",
    },
    {"onnxruntime", "onnxruntime-gpu"},
)


@dataclass(frozen=True)
class Wheels:
    wheels: tuple[Wheel, ...] = ()
    sdists: tuple[Sdist, ...] = ()
    key: str = ""
    provided: tuple[str, ...] = ()


class Clash(Conflict):
    """The wheels need other versions of distributions that come from elsewhere."""

    def __init__(
        self,
        request: WheelRequest,
        explanation: str,
        wanted: dict[str, str],
        have: Mapping[str, str],
    ) -> None:
        told = ", ".join(f"{name} {have[name]} (the wheels want {v})" for name, v in wanted.items())
        fix = f"The stack already has {told}. Change that, or the `pip` entry that needs another."
        super().__init__(request, explanation, fix)
        self.wanted = wanted


def lock_wheels(
    request: WheelRequest,
    distributions: Mapping[str, str],
    libraries: Collection[str],
    seed: Record | None,
    store: Store,
) -> Wheels:
    """Pin the request's wheels.

    `distributions` and `libraries` come from elsewhere, and get no wheel.

    uv runs only if the request has changed, or one of those that the seed's wheels rest on.
    """

    def key(found: Wheels) -> str:
        names = [
            *found.provided,
            *(w.name for w in found.wheels),
            *(s.source.name for s in found.sdists),
        ]
        files = tuple(replace(wheel, path=None) for wheel in request.files)
        elsewhere = {name: (distributions.get(name), name in libraries) for name in names}
        return input_key(asdict(replace(request, files=files)), elsewhere)

    old = Wheels()
    if seed:
        made = seed.derivation
        old = Wheels(seed.lock.wheels, seed.lock.sdists, made.wheels_key, made.wheels_provided)
        if old.key == key(old):
            return old

    def resolve(without: Collection[str] = ()) -> tuple[Resolution, tuple[Sdist, ...]]:
        fixed = [Placeholder(*item) for item in distributions.items() if item[0] not in without]
        return sdists.resolve_with_sdists(request, store, old.wheels, old.sdists, fixed)

    with progress.track(f"resolve wheels for {request.platform}", "steps"):
        try:
            resolution, sources = resolve()
        except Conflict as conflict:
            if wanted := _wanted(conflict.names.intersection(distributions), resolve):
                raise Clash(request, conflict.explanation, wanted, distributions) from None
            raise pytorch.explain(conflict, request, store) from None
        pytorch.require_cuda_build(resolution, request, store)
    wheels = tuple(wheel for wheel in resolution.wheels if wheel.name not in libraries)
    provided = {name for name in resolution.placeholders if name in distributions}
    provided.update(wheel.name for wheel in resolution.wheels if wheel.name in libraries)
    _warn_of_rivals({*provided, *(wheel.name for wheel in wheels)}, distributions)
    found = Wheels(wheels, sources, provided=tuple(sorted(provided)))
    return replace(found, key=key(found))


def _wanted(
    names: set[str], resolve: Callable[[set[str]], tuple[Resolution, object]]
) -> dict[str, str]:
    """The versions of these distributions that the wheels would choose, left to themselves."""
    try:
        wheels = resolve(names)[0].wheels if names else ()
    except BadInput:
        return {}
    return {wheel.name: wheel.version for wheel in wheels if wheel.name in names}


def _warn_of_rivals(names: set[str], distributions: Collection[str]) -> None:
    for group in _RIVALS:
        rivals = sorted(group & names)
        if len(rivals) > 1 and not set(rivals).issubset(distributions):
            log.warning(
                "%s install the same module. Name all but one in `pip_exclude`.",
                " and ".join(rivals),
            )
