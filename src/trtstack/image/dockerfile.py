"""An image plan as a Dockerfile, in the syntax that the classic builder and BuildKit share."""

import json
import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace

from trtstack.image.plan import ImagePlan
from trtstack.layers import metadata
from trtstack.layers.files import own_files
from trtstack.layers.plan import STACK_LABEL
from trtstack.layers.variables import Search, Variables
from trtstack.platforms import LINUX_64
from trtstack.source import sdist
from trtstack.source.scripts import work_folder

_TEMPLATES = Path(__file__).with_name("templates")


def render(plan: ImagePlan, search: Search | None = None, base: str | None = None) -> str:
    """`search` has the globs expanded; `base` names a local copy of the base."""
    if plan.target.system.os == "windows":
        from trtstack.image.windows import dockerfile

        return dockerfile.render(plan)

    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    jinja = Environment(
        loader=FileSystemLoader(_TEMPLATES), trim_blocks=True, undefined=StrictUndefined
    )
    jinja.filters |= {
        "one_line": one_line,
        "listed": listed,
        "quoted": _quoted,
        "env": _env,
        "label": _label,
        "array": array,
        "words": _words,
    }
    search = search or plan.layers.search
    system = plan.target.system
    # Only what they hold is named, so that rendering reads none of the user's files.
    last = {
        "sdists": sdist.holds(plan.lock),
        "files": own_files.holds(plan.target),
        "metadata": (system.path(metadata.FILE_NAME),),
    }
    return jinja.get_template("linux.Dockerfile.j2").render(
        plan=plan,
        base=base or base_reference(plan),
        pin_platform="" if system == LINUX_64 else f"--platform=linux/{system.architecture} ",
        search=search,
        # Set first, so that what a build leaves of its stages can be told from other images.
        stage_labels={STACK_LABEL: plan.stack.name},
        settings=plan.settings(search),
        last=[SimpleNamespace(name=name, holds=holds) for name, holds in last.items() if holds],
        work_folder=work_folder,
    )


def base_reference(plan: ImagePlan) -> str:
    if not (pin := plan.lock.base):
        return "scratch"
    return f"{pin.reference}@{pin.digest}" if pin.digest else pin.reference


def one_line(text: str) -> str:
    return " ".join(text.split())


def listed(items: Sequence[str], title: str) -> str:
    """A comment that lists the items, and breaks lines only between them."""
    glued = ", ".join(one_line(item).replace(" ", "\0") for item in items)
    wrapped = textwrap.fill(
        f"{title}: {glued}",
        width=100,
        initial_indent="# ",
        subsequent_indent="#   ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return wrapped.replace("\0", " ")


def array(words: Sequence[str]) -> str:
    return json.dumps(list(words))


def _words(words: Sequence[str]) -> str:
    plain = all(re.fullmatch(r"[\w./+-]+", word, re.ASCII) for word in words)
    return " ".join(words) if plain else array(words)


def _escaped(text: str) -> str:
    return re.sub(r'([\\"$])', r"\\\1", text)


def _quoted(text: str) -> str:
    return f'"{_escaped(text)}"'


def _env(variables: Variables) -> str:
    paths = {name: _in_front_of(folders, name) for name, folders in variables.paths.items()}
    return _pairs("ENV", paths | {name: _quoted(text) for name, text in variables.values.items()})


def _label(labels: dict[str, str]) -> str:
    return _pairs("LABEL", {name: _quoted(text) for name, text in labels.items()})


def _pairs(instruction: str, pairs: dict[str, str]) -> str:
    """As one instruction, since each is a step of the build."""
    joint = " \\\n" + " " * (len(instruction) + 1)
    return f"{instruction} " + joint.join(f"{name}={value}" for name, value in pairs.items())


def _in_front_of(folders: Sequence[str], variable: str) -> str:
    """An empty element would put the current folder on the search path."""
    rest = ":${PATH}" if variable == "PATH" else f"${{{variable}:+:${variable}}}"
    return f'"{_escaped(":".join(folders))}{rest}"'
