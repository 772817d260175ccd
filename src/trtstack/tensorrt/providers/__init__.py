"""Chooses a target's provider of TensorRT. Each has a module here."""

from collections.abc import Mapping

from trtstack.manifest.model import Target
from trtstack.tensorrt.install import Folders, Install, Provider
from trtstack.tensorrt.providers.archive import FromArchive
from trtstack.tensorrt.providers.base import FromBase
from trtstack.tensorrt.providers.pip import FromPip
from trtstack.tensorrt.providers.wheels import FromWheels

_PROVIDERS: dict[tuple[str, str], type[Provider]] = {
    ("full", "archive"): FromArchive,
    ("full", "pip"): FromPip,
    ("full", "base"): FromBase,
    ("rtx", "archive"): FromArchive,
    ("rtx", "pip"): FromWheels,
}


def provider_of(target: Target) -> Provider | None:
    if not (wanted := target.tensorrt):
        return None
    return _PROVIDERS[wanted.flavor, wanted.provider](target, wanted)


def install_of(target: Target, versions: Mapping[str, str]) -> Install | None:
    """The TensorRT that a target has, given its lock's `versions`."""
    provider = provider_of(target)
    return Install(provider.product, versions["tensorrt"], provider.folders) if provider else None


def folders_of(target: Target) -> Folders | None:
    provider = provider_of(target)
    return provider.folders if provider else None
