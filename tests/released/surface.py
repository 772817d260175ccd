"""What callers depend on: the tasks with their flags, and the fields of their JSON."""

import inspect

from released.workspace import ENGINE_OPTIONS, FROZEN, registry
from trtstack import cli

_SMALL = ("--stack", "small", "--target", "linux")
_RTX = ("--stack", "rtx")
_RESULTS = FROZEN / "engines-job/results"

JSON_CALLS = {
    "build": ("build", *_SMALL, "--oci", "oci"),
    "validate": ("validate", *_SMALL),
    "validate --job-out": ("validate", *_SMALL, "--job-out", "job"),
    "push": ("push", *_SMALL, "--allow-unvalidated", "--tag", "{registry}/small:1"),
    "list": ("list", *_RTX),
    "check": ("check", *_RTX, "--gpu", "GTX 1080"),
    "doctor": ("doctor", "--stack", "devel", "--engine", FROZEN / "engines/tiny.engine"),
    "lock": ("lock", *_RTX, "--check"),
    "render": ("render", *_RTX),
    "diff": ("diff", *_RTX, "--against", "devel"),
    "engines": ("engines", *_RTX, *ENGINE_OPTIONS, "--out", "out", "--results", _RESULTS),
    "engines --job-out": ("engines", *_RTX, *ENGINE_OPTIONS, "--job-out", "engines-job"),
    "fetch": ("fetch", "--file", "inputs/archives/sdk.tar.gz"),
    "context": ("context", *_SMALL, "--out", "context"),
    "export": ("export", *_SMALL, "--out", "export"),
    "bundle": ("bundle", "--load", FROZEN / "linux.bundle"),
    "new": ("new", "fresh", "--gpu", "RTX 4090", "--driver", "580.65"),
    "import": ("import", "TensorRT-10.13.3.9.Linux.x86_64-gnu.cuda-12.9.tar.gz"),
    "gc": ("gc",),
    "an error": ("list", "--stack", "absent"),
}
_STATUSES = {"check": 1, "doctor": 1, "an error": 2}


def tasks():
    """Each task's flags, plain arguments, and parameters as a Python caller passes them."""
    found = {}
    for name, task in sorted(cli.namespace.tasks.items()):
        _context, *parameters = inspect.signature(task.body).parameters
        flags = {
            argument.name: {
                "spellings": list(argument.names),
                "kind": argument.kind.__name__,
                "default": argument.default,
                "iterable": argument.name in task.iterable,
                "value_is_optional": argument.optional,
            }
            for argument in task.get_arguments()
        }
        found[name] = {"parameters": parameters, "positional": [*task.positional], "flags": flags}
    return found


def json_fields(site, call):
    """Run one of JSON_CALLS, and return the type of each field of its object."""
    with registry() as (host, _):
        args = [str(arg).replace("{registry}", host) for arg in JSON_CALLS[call]]
        return fields(site.run(*args, status=_STATUSES.get(call, 0)))


def fields(value, path=""):
    """Each path in a JSON value, such as `.layers[].name` -> the types that are found there."""
    found = {path: {_type(value)}} if path else {}
    if isinstance(value, dict):
        children = [(f"{path}.{name}", child) for name, child in value.items()]
    else:
        children = [(f"{path}[]", child) for child in value] if isinstance(value, list) else []
    for child_path, child in children:
        for inner, types in fields(child, child_path).items():
            found[inner] = found.get(inner, set()) | set(types)
    return {path: sorted(types) for path, types in found.items()}


def _type(value):
    names = {dict: "object", list: "list", str: "text", bool: "boolean", type(None): "null"}
    return names.get(type(value), "number")


def lost_fields(released, now):
    """The fields that are gone or have another type. Null has none, and a list may be empty."""
    lost = []
    for path, types in released.items():
        was, has = (set(each) - {"null"} for each in (types, now.get(path, ())))
        if path not in now and not path.endswith("[]"):
            lost.append(f"{path} is gone")
        elif was and not has <= was:
            lost.append(f"{path} was {' or '.join(sorted(was))}, and is {' or '.join(sorted(has))}")
    return lost
