"""All that decides the verdicts on an image and is not in its digest."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from trtstack.engines.sample_files import hash_inputs
from trtstack.errors import BadInput
from trtstack.files import input_key, sha256_file
from trtstack.manifest.model import Command, Engine, ModelFile, Target
from trtstack.manifest.values import conda_name, pip_name
from trtstack.redaction import redact
from trtstack.store.model import Download
from trtstack.store.store import Store

_WAIVABLE = ("libraries", "imports")


class CheckedCommand(BaseModel):
    name: str
    run: str | list[str]
    """For people, and so with no URL's secret. `key` stands for the exact text."""
    key: str


class Checked(BaseModel):
    commands: list[CheckedCommand] = []
    models: dict[str, list[str]] = {}
    """For each of the user's own, the sha256 of its file and of each file of its weights."""
    waivers: list[str] = []
    plugins: dict[str, list[str]] = {}
    """What each source build has to register."""
    packages: list[str] = []
    """Those that the manifest names. Naming a dependency changes no digest."""
    engines: dict[str, str] = {}
    """For each engine's check, the hash of its `inputs` and its `max_error`."""

    @property
    def command_names(self) -> list[str]:
        return [command.name for command in self.commands]

    def key(self, check: str) -> str:
        """The hash of what decides one check. With the digest, it says what a verdict is about."""
        for command in self.commands:
            if command.name == check:
                return command.key
        name = _own_name(check)
        if name in self.engines:
            return self.engines[name]
        lists = {"plugins": self.plugins, "imports": self.packages}
        model = self.models.get(name.partition("-")[0])
        return input_key(name, model, lists.get(name), name in self.waivers)

    def waives(self, check: str) -> bool:
        return check not in self.command_names and _own_name(check) in self.waivers

    def changed_commands(self, earlier: "Checked") -> list[str]:
        """Name the commands from the first that differs. One may use what another left."""
        for number, command in enumerate(self.commands):
            if [command] != earlier.commands[number : number + 1]:
                return self.command_names[number:]
        return []


def describe(target: Target, store: Store) -> Checked:
    """What the manifest asks to have checked now."""
    wheels = {pip_name(entry.spec or str(entry.file)) for entry in target.pip}
    wheels -= set(map(pip_name, target.pip_exclude))
    return Checked(
        commands=[*map(_describe_command, target.validation.commands)],
        models={name: _hash_model(file, store) for name, file in own_models(target).items()},
        waivers=[name for name in _WAIVABLE if name in target.waive],
        plugins={build.name: sorted(build.plugins) for build in target.builds if build.plugins},
        packages=sorted({*wheels, *map(conda_name, target.conda)}),
        engines={f"engine-{entry.name}": _hash_trial(entry) for entry in target.engines},
    )


def own_models(target: Target) -> dict[str, ModelFile]:
    files = {"mnist": target.validation.mnist, "yolov5": target.validation.yolov5}
    return {name: file for name, file in files.items() if file and target.tensorrt}


def _own_name(check: str) -> str:
    """The name of a built-in check that has had to leave its own to a user's command."""
    return check.partition(" ")[0]


def _describe_command(command: Command) -> CheckedCommand:
    run = command.run
    shown = redact(run) if isinstance(run, str) else [*map(redact, run)]
    return CheckedCommand(name=command.name, run=shown, key=input_key("command", run))


def _hash_trial(entry: Engine) -> str:
    inputs = None
    with suppress(BadInput):  # Its check will say so.
        inputs = entry.inputs and hash_inputs(entry.inputs)
    return input_key("engine", bool(entry.inputs), inputs, entry.max_error and str(entry.max_error))


def _hash_model(file: ModelFile, store: Store) -> list[str]:
    path = Path(file.url)
    if "://" in file.url:
        return [file.sha256 or store.get(Download(path.name, None, url=file.url)).sha256]
    if not path.is_file():
        return [file.sha256] if file.sha256 else []
    from trtstack.engines import onnx_file  # noqa: PLC0415 (onnx)

    paths = [path]
    with suppress(onnx_file.BadModel):  # Its checks will say so.
        paths += [place for _, place in onnx_file.describe(path).weights]
    return [*map(sha256_file, paths)]
