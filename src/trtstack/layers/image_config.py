"""A base, layers and settings -> an image. The config holds no date and nothing of the host."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from trtstack.files import canonical_json
from trtstack.layers.variables import Variables
from trtstack.oci.image import Image, Layer
from trtstack.platforms import Platform

# What Docker gives an image that sets none.
_DEFAULT_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_INHERITED = (
    *("User", "WorkingDir", "Entrypoint", "Cmd", "Labels", "ExposedPorts", "Volumes"),
    *("StopSignal", "Healthcheck", "Shell"),
)


@dataclass(frozen=True)
class ImageSettings:
    """What an image's config sets over its base's. None leaves the base's value."""

    variables: tuple[Variables, ...]
    labels: dict[str, str] = field(default_factory=dict)
    user: str | None = None
    workdir: str | None = None
    entrypoint: tuple[str, ...] | None = None
    cmd: tuple[str, ...] | None = None


def assemble(
    platform: Platform, base: Image | None, layers: Sequence[Layer], settings: ImageSettings
) -> Image:
    below = base.layers if base else ()
    history = (base.document.get("history") if base else None) or [{} for _ in below]
    document = {
        "architecture": platform.architecture,
        "os": platform.os,
        "config": _config(base, settings),
        "rootfs": {"type": "layers", "diff_ids": [layer.digest for layer in (*below, *layers)]},
        "history": [*history, *({"created_by": f"trtstack: {layer.name}"} for layer in layers)],
    }
    return Image(canonical_json(document), (*below, *layers))


def _config(base: Image | None, settings: ImageSettings) -> dict[str, Any]:
    """Apply the settings by a Dockerfile's rules, so that both builders agree."""
    config = {key: base.settings[key] for key in _INHERITED if base and base.settings.get(key)}
    env = {"PATH": _DEFAULT_PATH} | (base.env if base else {})
    for variables in settings.variables:
        env = variables.over(env, ":")
    config["Env"] = [f"{name}={value}" for name, value in env.items()]
    config["Labels"] = config.get("Labels", {}) | settings.labels
    if settings.entrypoint is not None:
        config.pop("Cmd", None)
    ours = {
        "User": settings.user,
        "WorkingDir": settings.workdir,
        "Entrypoint": settings.entrypoint,
        "Cmd": settings.cmd,
    }
    return config | {key: value for key, value in ours.items() if value is not None}
