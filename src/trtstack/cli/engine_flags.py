"""From the flags of `engines` to the options of a BuildSpec."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from trtstack.cli import tasks
from trtstack.cli.flag_values import flag_value
from trtstack.engines.sample_files import list_files
from trtstack.engines.spec import BuildSpec, parse_shapes
from trtstack.errors import BadInput
from trtstack.manifest import engine_values


def read_spec(flags: tasks.Engines) -> BuildSpec:
    """Give each field the flag of its name. Only those with a syntax of their own are read here.

    The fields that are set are those that a flag has named.
    """
    given: dict[str, Any] = {
        name: value
        for name, value in asdict(flags).items()
        if name in BuildSpec.model_fields and value not in (None, []) and name != "gpu_archs"
    }
    readers = {
        "precision": engine_values.precision,
        "workspace": engine_values.workspace,
        "max_error": engine_values.tolerance,
    }
    for name in readers.keys() & given.keys():
        given[name] = flag_value(_spell_flag(name), readers[name], given[name])
    if flags.keep_fp32 and flags.models and given.get("precision") in (None, "fp32"):
        raise BadInput("--keep-fp32 goes with fp16, bf16 or int8", "Add --precision fp16.")
    if flags.shapes:
        given["shapes"] = dict(flag_value("--shapes", parse_shapes, text) for text in flags.shapes)
        given["more_shapes"] = ()
    if flags.flag:
        given["flags"] = flag_value("--flag", engine_values.flags, ",".join(flags.flag))
    if flags.plugin:
        given["plugins"] = _find_plugins(flags.plugin)
    if flags.inputs:
        given["inputs"] = Path(flags.inputs).expanduser().absolute()
        list_files(given["inputs"])
    try:
        return BuildSpec(**given)
    except ValidationError as error:
        fault = error.errors()[0]
        flag = _spell_flag(str(fault["loc"][0]))
        raise BadInput(f"{flag}: {fault['msg']}", f"Correct {flag}.") from None


def _spell_flag(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def _find_plugins(names: list[str]) -> tuple[Path, ...]:
    paths = tuple(dict.fromkeys(Path(one).expanduser().absolute() for one in names))
    for path in paths:
        if not path.is_file():
            raise BadInput(f"--plugin {path} is not a file", "Name a shared library.")
        if [other.name for other in paths].count(path.name) > 1:
            raise BadInput(f"two plugins are named {path.name}", "Pass one, or rename one.")
    return paths
